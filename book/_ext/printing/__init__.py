"""A Sphinx extension: the book as LaTeX, numbered as the site is. It leaves the site alone."""

from pathlib import Path
from typing import Any

import matplotlib
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.latex import LaTeXBuilder
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

from . import boxes, cells, outline, tables

# Matplotlib ships DejaVu, so the system need not have it.
_DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf")
_ELEMENTS = {
    "papersize": "a4paper",
    "extraclassoptions": "openany",
    "passoptionstopackages": r"\PassOptionsToPackage{no-math}{fontspec}",
    "fncychap": "",
    "fvset": "",
    "preamble": r"\usepackage{sclibbook}",
    "figure_align": "H",  # the prose speaks of a figure where it stands
    "makeindex": "",
    "printindex": "",
}


def _configure(app: Sphinx, config: Config) -> None:
    config.latex_elements = _ELEMENTS | config.latex_elements
    config.latex_additional_files = [
        *config.latex_additional_files,
        str(Path(__file__).with_name("sclibbook.sty")),
        *map(str, sorted(_DEJAVU.glob("DejaVuSans*.ttf"))),
    ]
    config.latex_domain_indices = False
    config.latex_use_xindy = False
    config.latex_table_style = ["booktabs"]


class _BeforeResolving(SphinxPostTransform):
    default_priority = 3  # before MyST-NB keeps one form of each output
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        cells.drop_folded_code(self.document)
        cells.shrink_plots(self.document)
        cells.typeset_claims(self.document)
        outline.mark_bibliography(self.document)


def _after_resolving(app: Sphinx, book: nodes.document, root: str) -> None:
    if not isinstance(app.builder, LaTeXBuilder):
        return
    # Sphinx has joined the pages, but left their nodes pointing at the old parents.
    for parent in book.findall(nodes.Element):
        for child in parent.children:
            child.parent = parent
    tables.fit(book)
    outline.number_captions(book, app.env)
    boxes.typeset(book, app.env)
    outline.arrange(book, app.env)
    outline.restore_bibliography(book)
    # XeTeX has no font fallback of its own, so the style is told which characters may need one.
    symbols = sorted({ord(character) for character in book.astext() if ord(character) > 0xFF})
    app.builder.context["preamble"] += "".join(f"\n\\bookfallback{{{code}}}" for code in symbols)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _configure)
    app.add_post_transform(_BeforeResolving)
    app.connect("doctree-resolved", _after_resolving, priority=900)  # after the ledger's pages
    return {"parallel_read_safe": True}
