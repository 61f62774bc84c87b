"""What the ledger reads in a notebook: the boxes of its Markdown, and the claims of its outputs."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markdown_it.renderer import RendererHTML
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser
from nbformat import NotebookNode

_MYST = create_md_parser(MdParserConfig(enable_extensions={"colon_fence"}), RendererHTML)
_OPTIONS = re.compile(r"(:[\w-]+:.*\n)*")


@dataclass(frozen=True)
class Box:
    label: str
    title: str
    body: str

    @property
    def words(self) -> str:
        """The title, for a place that cannot show a formula."""
        return self.title.replace(r"\ell_1", "ℓ₁").replace("$", "")


def boxes(notebook: NotebookNode) -> list[Box]:
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    return [box for text in texts for box in _boxes_in(text)]


def _boxes_in(markdown: str) -> Iterator[Box]:
    for token in _MYST.parse(markdown):
        directive, _, title = token.info.strip().partition(" ")
        if token.type not in ("colon_fence", "fence") or not directive.startswith("{"):
            continue
        options = _OPTIONS.match(token.content)
        assert options  # the pattern matches the empty string
        if directive.startswith("{prf:") and (label := re.search(r":label: *(\S+)", options[0])):
            yield Box(label[1], title, token.content[options.end() :])
        yield from _boxes_in(token.content)


def claims(executed: NotebookNode) -> list[dict[str, Any]]:
    return [
        record
        for cell in executed.cells
        for output in cell.get("outputs", [])
        if (record := output.get("metadata", {}).get("sclib_claim"))
    ]


def tautologies(notebook: NotebookNode) -> list[str]:
    """Find the steps whose two sides are the same code. Their values could not tell us."""
    found = []
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        for node in ast.walk(ast.parse(cell.source)):
            match node:
                case ast.Call(
                    func=ast.Attribute(attr="identity" | "inequality" | "equals_library"),
                    args=[_, left, right],
                ) if ast.dump(left) == ast.dump(right):
                    found.append(ast.unparse(node))
    return found
