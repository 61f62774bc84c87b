"""A Sphinx extension: the two diagrams of the reference, drawn afresh at each build.

The directives ``chapter-map`` and ``architecture-diagram`` take their caption as content.
"""

import io
import zlib
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from . import architecture, chapters, drawing

logger = logging.getLogger(__name__)

_GRAPHS = {"chapter-map": chapters.graph, "architecture-diagram": architecture.graph}


class Diagram(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        graph = _GRAPHS[self.name]()
        picture = io.BytesIO()
        drawing.draw(graph).savefig(picture, dpi=180)
        # Sphinx warns when a changed picture would replace one of the same name.
        path = Path(self.env.doctreedir, f"{self.name}-{zlib.crc32(picture.getvalue()):x}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture.getvalue())
        self.env.note_reread()
        # Sphinx reads a leading slash as the source folder.
        source = "/" + path.relative_to(self.env.srcdir).as_posix()
        words, _ = self.state.inline_text(" ".join(self.content), self.lineno)
        image = nodes.image(uri=source, alt=graph.in_words())
        return [nodes.figure("", image, nodes.caption("", "", *words), ids=[self.name])]


def _audit_map(app: Sphinx, env: BuildEnvironment) -> None:
    claims = [claim for page in env.all_docs for claim in env.metadata[page].get("claims", [])]
    for problem in chapters.problems(claims):
        logger.warning("chapter map: %s", problem)


def setup(app: Sphinx) -> dict[str, Any]:
    for name in _GRAPHS:
        app.add_directive(name, Diagram)
    app.connect("env-updated", _audit_map)
    return {"parallel_read_safe": True}
