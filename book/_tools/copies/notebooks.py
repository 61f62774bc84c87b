"""Assemble the copies from the book's blocks."""

from copy import deepcopy
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from plain_book.book import Book
from plain_book.cells import code_cell, references
from plain_book.links import NoLinks
from plain_book.markdown import Translator, folded
from plain_book.numbering import name_of
from plain_book.source import Block

_INSTALL = """\
# Install the book's library, unless this kernel has it.
from importlib.util import find_spec

if not find_spec("sclib"):
    %pip install --quiet "{requirement}"\
"""


def make_copies(
    book: Book, links: NoLinks, advice: str = "", requirement: str = ""
) -> dict[str, NotebookNode]:
    """By file name. ``advice`` follows the title, and ``requirement`` is for pip."""
    copies = {}
    for page in book.pages:
        title, *cells = _cells(book.translator(page, links))
        title.source += f"\n\n*{advice}*" if advice else ""
        if requirement and any(cell.cell_type == "code" for cell in cells):
            cells.insert(0, new_code_cell(_INSTALL.format(requirement=requirement), id="install"))
        copies[page.path.name] = new_notebook(cells=[title, *cells], metadata=page.metadata)
    return copies


def _cells(translator: Translator) -> list[NotebookNode]:
    cells = []
    for cell_id, group in groupby(translator.page.for_readers(), lambda block: block.cell_id):
        first, *rest = group
        if first.kind == "solution-start":
            made = _solution(first, rest[:-1], translator)
        elif first.kind == "code":
            made = [_with_outputs(first)]
        else:
            made = [new_markdown_cell(translator.markdown(first))]
        for position, cell in enumerate(made):
            cell.id = f"{cell_id}-{position}" if position else cell_id
        cells += made
    return cells + references(translator)


def _with_outputs(block: Block) -> NotebookNode:
    cell = code_cell(block)
    cell.outputs = deepcopy(block.outputs)
    for output in cell.outputs:
        output.get("metadata", {}).pop("sclib_sliders", None)  # only the site reads it
        if output.output_type == "execute_result":
            output.execution_count = None
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata.cellView = "form"  # the same, in Colab
    return cell


def _solution(start: Block, blocks: list[Block], translator: Translator) -> list[NotebookNode]:
    """No fold can span cells. So each stretch of text is folded, and each cell of code."""
    _, exercise = translator.labels[start.title]
    title = f"Solution to {name_of(exercise)}"
    cells = []
    for is_code, group in groupby(blocks, lambda block: block.kind == "code"):
        if is_code:
            cells += [_folded_code(block, f"{title}: the code") for block in group]
        else:
            text = "\n\n".join(map(translator.markdown, group))
            cells.append(new_markdown_cell(folded(f"{title}, continued" if cells else title, text)))
    return cells


def _folded_code(block: Block, title: str) -> NotebookNode:
    """A folded cell shows its first line, which must give nothing away."""
    metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return new_code_cell(f"# {title}\n{block.body}", metadata=metadata)
