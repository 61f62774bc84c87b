"""Assemble the handouts from the book's blocks."""

from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from plain_book.book import read_book
from plain_book.cells import code_cell, references
from plain_book.links import LinksToFiles
from plain_book.markdown import Translator
from plain_book.source import Block

HOW_TO_RUN = (
    "*Run the cells to see their results. They need the book's library: in a clone of the book,* "
    '`pip install ".[book]"`.'
)


def make_handouts(root: Path) -> dict[str, NotebookNode]:
    """One for each notebook of the book but its front page, by file name."""
    book = read_book(root)
    pages = book.pages[1:]
    links = LinksToFiles({page.path.name for page in pages})
    return {page.path.name: _handout(book.translator(page, links)) for page in pages}


def _handout(translator: Translator) -> NotebookNode:
    blocks = [block for block in translator.page.for_readers() if not block.in_solution]
    cells: list[NotebookNode] = []
    for index, block in enumerate(blocks):
        if block.kind == "code":
            cells.append(code_cell(block))
            continue
        text = translator.markdown(block)
        if index and _shares_a_cell(blocks[index - 1], block):
            cells[-1].source += f"\n\n{text}"
        else:
            cells.append(new_markdown_cell(text))
        if block.kind == "h1" and any(other.kind == "code" for other in blocks):
            cells[-1].source += f"\n\n{HOW_TO_RUN}"
        if block.kind == "exercise" and not _has_starter(blocks[index + 1 :]):
            cells.append(new_code_cell(metadata={"tags": ["answer"]}))
    cells += references(translator)
    for position, cell in enumerate(cells, start=1):
        cell.id = f"cell-{position}"  # random ids would make every run differ
    return new_notebook(cells=cells, metadata=translator.page.metadata)


def _shares_a_cell(previous: Block, block: Block) -> bool:
    # JupyterLab folds a section by whole cells, so a heading starts one.
    starts_one = block.kind in ("exercise", "h2", "h3")
    return not starts_one and previous.kind not in ("code", "exercise", "figure")


def _has_starter(following: list[Block]) -> bool:
    own = takewhile(lambda block: block.kind != "exercise", following)
    return any("starter" in block.tags for block in own)
