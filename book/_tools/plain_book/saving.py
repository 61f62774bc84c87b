"""Write a notebook, unless someone has worked in the file that it would replace."""

import hashlib
import json
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat

STAMP = "sclib_handout"  # the key, in a notebook's metadata, of its fingerprint when it was written


def save_all(notebooks: dict[str, nbformat.NotebookNode], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    current = 0
    for name, notebook in notebooks.items():
        if _save_unless_edited(notebook, folder / name):
            current += 1
        else:
            print(f"Kept {folder / name}: it was edited or run. Move it to get a new one.")
    print(f"{current} of {len(notebooks)} notebooks in {folder} are up to date.")


def _save_unless_edited(notebook: nbformat.NotebookNode, path: Path) -> bool:
    """Say whether the file now holds this notebook."""
    stamped = json.loads(nbformat.writes(notebook))
    stamp = stamped["metadata"][STAMP] = _fingerprint(stamped)
    if path.exists() or path.is_symlink():
        found = _stamp_if_unedited(path)
        if found is None:
            return False
        if found == stamp:
            return True
    # Half a file would pass for an edited one, and stay for good.
    draft = path.with_name(f".{path.name}.partial")
    nbformat.write(nbformat.from_dict(stamped), draft)
    draft.replace(path)
    return True


def _stamp_if_unedited(path: Path) -> str | None:
    try:
        notebook = json.loads(path.read_bytes())
        stamp = _fingerprint(notebook)
        return stamp if stamp == notebook["metadata"][STAMP] else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None  # whatever it is, we did not write it


def _fingerprint(notebook: dict[str, Any]) -> str:
    content = deepcopy(notebook)
    metadata = content["metadata"]
    metadata.pop(STAMP, None)
    # JupyterLab rewrites these two as soon as it opens a notebook.
    metadata.pop("language_info", None)
    metadata.get("kernelspec", {}).pop("display_name", None)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
