"""Cut the book's notebooks into blocks, and mark those that belong to a solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import yaml
from markdown_it.renderer import RendererHTML
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser
from run_notebooks import cache

MYST = create_md_parser(
    MdParserConfig(enable_extensions={"colon_fence", "dollarmath"}), RendererHTML
)


class SourceError(Exception):
    """Something in the book that cannot be exported."""


@dataclass
class Block:
    kind: str  # a directive's name, or text, code, figure, equation, h1, h2, ...
    where: str
    body: str = ""
    title: str = ""
    label: str = ""
    tags: list[str] = field(default_factory=list)
    jupyter: dict[str, Any] = field(default_factory=dict)  # how JupyterLab shows a code cell
    equations: list["Block"] = field(default_factory=list)  # the labelled ones in its body
    outputs: list[nbformat.NotebookNode] = field(default_factory=list)
    alt: str = ""  # of a figure
    in_solution: bool = False
    number: str = ""
    cell_id: str = ""  # of the cell that holds it in a copy

    @property
    def anchor(self) -> str:
        """Its id on the site."""
        return f"equation-{self.label}" if self.kind == "equation" else self.label

    def error(self, message: str) -> SourceError:
        return SourceError(f"{self.where}: {message}")


@dataclass
class Page:
    path: Path
    metadata: nbformat.NotebookNode
    blocks: list[Block]

    def for_readers(self) -> list[Block]:
        return [block for block in self.blocks if block.kind != "slide"]

    def blocks_and_equations(self) -> list[Block]:
        return [part for block in self.blocks for part in [block, *block.equations]]


def read_pages(root: Path, with_outputs: bool) -> list[Page]:
    """Read the notebooks in the order of the table of contents, the front page first."""
    toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    names = [toc["root"], *(entry["file"] for part in toc["parts"] for entry in part["chapters"])]
    paths = [path for name in names if (path := root / f"{name}.ipynb").exists()]
    if with_outputs:
        return [_page(path, _executed(root, path)) for path in paths]
    notebooks = {path: _read_notebook(path) for path in paths}
    _refuse_runs([path.relative_to(root) for path in paths[1:] if _was_run(notebooks[path])])
    return [_page(path, notebook) for path, notebook in notebooks.items()]


def _executed(root: Path, path: Path) -> nbformat.NotebookNode:
    try:
        return cache.with_outputs(root, path)
    except KeyError:
        raise SourceError(f"{path.name} has not run since it changed: make notebooks") from None


def _read_notebook(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise SourceError(f"{path.name} is not a notebook: {error}") from None


def _was_run(notebook: nbformat.NotebookNode) -> bool:
    return any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def _refuse_runs(paths: list[Path]) -> None:
    if paths:
        files = " ".join(path.as_posix() for path in paths)
        raise SourceError(
            f"nothing was written, because a run was saved in {files}\n"
            "Any experiments were saved with it, and would be handed out.\n"
            f"To discard all uncommitted changes there: git restore {files}\n"
            "To hand them out: choose Edit > Clear Outputs of All Cells in JupyterLab, and save."
        )


def _page(path: Path, notebook: nbformat.NotebookNode) -> Page:
    blocks: list[Block] = []
    for position, cell in enumerate(notebook.cells, start=1):
        where = f"{path.name}, cell {position}"
        tags = cell.metadata.get("tags", [])
        for tag in tags:
            if tag.startswith(("hide-", "remove-")) and tag != "hide-input":
                raise SourceError(f"{where}: the export does not know the tag {tag}")
        if cell.cell_type == "markdown":
            blocks += _split(cell.source, where)
        elif cell.cell_type == "code":
            jupyter = cell.metadata.get("jupyter", {})
            outputs = cell.outputs
            blocks.append(
                Block("code", where, cell.source, tags=tags, jupyter=jupyter, outputs=outputs)
            )
            if figure := cell.metadata.get("mystnb", {}).get("figure"):
                caption = figure.get("caption", "")
                label = figure.get("name", "")
                alt = cell.metadata.mystnb.get("image", {}).get("alt", "")
                blocks.append(Block("figure", where, caption, label=label, alt=alt))
        else:
            raise SourceError(f"{where}: the export does not know {cell.cell_type} cells")
    _mark_solutions(blocks)
    return Page(path, notebook.metadata, blocks)


def _split(text: str, where: str) -> Iterator[Block]:
    lines = text.split("\n")
    tokens = MYST.parse(text)
    done = 0
    target = ""
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, end = token.map
        if token.type == "myst_target" and tokens[index + 1 :]:
            if tokens[index + 1].type != "heading_open":
                continue
            target = token.content
            block = None
        elif token.type == "heading_open":
            block = Block(token.tag, where, title=tokens[index + 1].content, label=target)
            target = ""
        elif token.type == "colon_fence":
            if not lines[end - 1].strip().endswith(token.markup):
                raise SourceError(f"{where}: {lines[start]} is never closed")
            block = _directive(token.info, token.content, where)
        else:
            continue
        yield from _text(lines[done:start], where)
        if block:
            yield block
        done = end
    yield from _text(lines[done:], where)


def _text(lines: list[str], where: str) -> Iterator[Block]:
    if body := "\n".join(lines).strip("\n"):
        yield Block("text", where, body, equations=_equations(body, where))


def _equations(body: str, where: str) -> list[Block]:
    labels = [token.info for token in MYST.parse(body) if token.type == "math_block_label"]
    return [Block("equation", where, label=label) for label in labels]


def _directive(opening: str, content: str, where: str) -> Block:
    name, _, title = opening.strip().partition(" ")
    block = Block(name.strip("{}"), where, content, title.strip())
    while option := re.match(r":([\w-]+):(.*)\n?", block.body):
        if option[1] in ("label", "name"):
            block.label = option[2].strip()
        elif option[1] != "class":
            raise block.error(f"the export does not know the option :{option[1]}:")
        block.body = block.body[option.end() :]
    block.body = block.body.strip("\n")
    block.equations = _equations(block.body, where)
    return block


def _mark_solutions(blocks: list[Block]) -> None:
    opened = None
    for position, block in enumerate(blocks):
        if opened and (block.kind in ("solution-start", "exercise") or _is_task(block)):
            raise opened.error(f"the solution to {opened.title} is still open in {block.where}")
        if block.kind == "solution-start":
            opened = block
        for part in [block, *block.equations]:
            part.in_solution = opened is not None
            part.cell_id = opened.cell_id if opened and opened.cell_id else f"block-{position}"
        if block.kind == "solution-end":
            if not opened:
                raise block.error("solution-end has no solution-start")
            opened = None
    if opened:
        raise opened.error(f"the solution to {opened.title} has no solution-end")


def _is_task(block: Block) -> bool:
    return "starter" in block.tags or "check" in block.tags
