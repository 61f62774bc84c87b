"""Open copies of the book's notebooks in JupyterLab. Other options are passed on to it."""

import argparse
import json
import os
import sys
from pathlib import Path

from plain_book.book import read_book
from plain_book.links import LinksToCells
from plain_book.saving import save_all
from plain_book.source import SourceError

from .notebooks import make_copies

# The Jupyter server has the site here, for the pages that are no notebooks.
_SITE = "/static/"
_ADVICE = "This is your own copy: change it and run it as you like. The sliders are on the site."
# These come with the tools for homework, and would add menus that a reader cannot use.
_DISABLED = {"disabledExtensions": {"@jupyter/nbgrader": True, "jupyterlab-jupytext": True}}
# JupyterLab draws the later cells only when it is idle, so a link could not yet reach them.
_DRAW_ALL_CELLS = {"@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"}}


def main() -> None:
    parser = argparse.ArgumentParser(prog="copies", description=__doc__, allow_abbrev=False)
    parser.add_argument("root", type=Path, help="the folder with _toc.yml")
    parser.add_argument("out", type=Path, help="the folder for the copies")
    options, for_jupyter = parser.parse_known_args()
    try:
        book = read_book(options.root, with_outputs=True)
        links = LinksToCells({page.path.name for page in book.pages}, _SITE)
        save_all(make_copies(book, links, _ADVICE), options.out)
    except (SourceError, OSError) as error:
        sys.exit(f"lab: {error}")
    settings = options.out.resolve() / ".jupyter"
    (settings / "labconfig").mkdir(parents=True, exist_ok=True)
    (settings / "labconfig/page_config.json").write_text(json.dumps(_DISABLED))
    (settings / "labconfig/default_setting_overrides.json").write_text(json.dumps(_DRAW_ALL_CELLS))
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={options.out}",
        f"--ServerApp.extra_static_paths={(options.root / '_build/html').resolve()}",
        "--LabApp.default_url=/lab/tree/index.ipynb",
        *for_jupyter,
    ]
    sys.stdout.flush()
    search_path = filter(None, [str(settings), os.environ.get("JUPYTER_CONFIG_PATH")])
    environment = os.environ | {"JUPYTER_CONFIG_PATH": os.pathsep.join(search_path)}
    os.execve(sys.executable, command, environment)


if __name__ == "__main__":
    main()
