"""A Sphinx extension: a figure from ``plots.with_sliders`` gets its sliders.

The table stands in the page, so it needs no server. The still picture stays, for print.
"""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from ledger import executed
from sphinx.application import Sphinx
from sphinx.config import Config

STATIC = Path(__file__).with_name("static")


def table_of(outputs: list[nbformat.NotebookNode]) -> str:
    """The element that the script looks for after the picture, or "" for a still figure."""
    for output in outputs:
        if table := output.get("metadata", {}).get("sclib_sliders"):
            text = json.dumps(table, separators=(",", ":")).replace("<", r"\u003c")
            return f'<script type="application/json" class="sclib-slider-table">{text}</script>'
    return ""


def _add_tables(app: Sphinx, doctree: nodes.document, page: str) -> None:
    # The ledger has noted the pages that have run.
    if app.builder.format != "html" or "claims" not in app.env.metadata[page]:
        return
    notebook = executed(app.env, nbformat.read(app.env.doc2path(page), as_version=4))
    for cell in notebook.cells:
        if table := table_of(cell.get("outputs", [])):
            name = cell.metadata.mystnb.figure.name
            [figure] = [one for one in doctree.findall(nodes.figure) if name in one["ids"]]
            figure.insert(1, nodes.raw("", table, format="html"))


def _add_static_folder(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(STATIC))


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("sliders.css")
    app.add_js_file("sliders.js", loading_method="defer")
    app.connect("config-inited", _add_static_folder)
    app.connect("doctree-resolved", _add_tables)
    return {"parallel_read_safe": True}
