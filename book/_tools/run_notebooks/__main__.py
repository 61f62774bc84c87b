"""Run the notebooks that have not passed since their code, or the library, last changed."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import nbformat

from . import cache

_NBVAL = ["--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=600"]
_TWO_WORKERS = ["-n", "2", "--dist=loadscope", "--no-loadscope-reorder"]


def _has_code(path: Path) -> bool:
    return any(cell.cell_type == "code" for cell in nbformat.read(path, as_version=4).cells)


def run(root: Path, notebooks: list[Path], tests: list[str]) -> int:
    """Notebooks and tests share one run, so that a failure in one hides nothing in the other."""
    cache.drop_if_stale(root)
    due = []
    for path in notebooks:
        if not _has_code(path):
            # nbval would find nothing to run, and the site would start a kernel.
            cache.store(root, path, nbformat.read(path, as_version=4))
        elif not cache.has_passed(root, path):
            due.append(str(path))
    print(f"Notebooks: {len(due)} to run, {len(notebooks) - len(due)} passed before.", flush=True)
    targets = [*due, *tests]
    if not targets:
        return 0
    workers = _TWO_WORKERS if tests or len(due) > 1 else []
    command = [sys.executable, "-m", "pytest", "-p", f"{__package__}.plugin", *_NBVAL, *workers]
    # The site needs the figures inline, whichever backend the user prefers.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment["SCLIB_QUIET"] = "1"  # its line on compiling would fail a notebook
    return subprocess.run([*command, *targets], cwd=root, env=environment).returncode


def main() -> int:
    parser = argparse.ArgumentParser(prog=__package__, description=__doc__)
    parser.add_argument("tests", nargs="*", help="files or folders of tests to run beside them")
    root = Path.cwd()
    # The last chapters take longest, so they start first and no worker is left waiting at the end.
    notebooks = sorted(root.glob("book/*.ipynb"), reverse=True)
    return run(root, notebooks, parser.parse_args().tests)


if __name__ == "__main__":
    sys.exit(main())
