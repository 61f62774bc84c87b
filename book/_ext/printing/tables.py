"""Tables that stay within the margins, and break across pages when they are long."""

import math
import re

from docutils import nodes

from .boxes import is_framed

# In letters of a table's type.
_LINE = 112
_GUTTER = 3
_CODE_LETTER = 1.25

_MOST_LINES_UNBROKEN = 12


def fit(book: nodes.document) -> None:
    for table in book.findall(nodes.table):
        for paragraph in list(table.findall(nodes.paragraph)):
            if not paragraph.children:
                paragraph.parent.remove(paragraph)  # it would add a line to its row
        columns = list(table.findall(nodes.colspec))
        rows = [[_words(cell) for cell in row] for row in table.findall(nodes.row)]
        if any(len(row) != len(columns) for row in rows):
            continue  # merged cells
        widths = _widths(rows)
        for column, width in zip(columns, widths, strict=True):
            column["colwidth"] = math.ceil(width + _GUTTER)
        lines = sum(
            max(math.ceil(_length(cell) / width) for cell, width in zip(row, widths, strict=True))
            for row in rows
        )
        table["classes"].append("colwidths-given")
        if lines > _MOST_LINES_UNBROKEN and not _in_frame(table):
            table["classes"].append("longtable")


def _widths(rows: list[list[list[float]]]) -> list[float]:
    """Give each column its longest word, and share the rest by the length of its cells."""
    columns = list(zip(*rows, strict=True))
    least = [max(max(cell, default=1) for cell in column) for column in columns]
    most = [max(map(_length, column)) for column in columns]
    wants = [sum(map(_length, column)) for column in columns]
    room = _LINE - _GUTTER * len(columns)
    if sum(most) <= room:
        return [max(pair) for pair in zip(least, most, strict=True)]
    widths = least
    while sum(widths) < room:
        widths = [
            width + (want / sum(wants) if width < high else 0)
            for width, want, high in zip(widths, wants, most, strict=True)
        ]
    return widths


def _words(cell: nodes.Element) -> list[float]:
    """Estimate the width of each piece that cannot be broken."""
    widths: list[float] = []
    for text in cell.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            symbols = re.sub(r"[{}^_ ]", "", re.sub(r"\\[a-zA-Z]+", "x", text))
            widths.append(1.3 * len(symbols))
        else:
            letter = _CODE_LETTER if isinstance(text.parent, nodes.literal) else 1.1
            widths += [letter * len(word) for word in text.split()]
    return widths


def _length(words: list[float]) -> float:
    return sum(words) + 0.6 * len(words)


def _in_frame(node: nodes.Node) -> bool:
    return node is not None and (is_framed(node) or _in_frame(node.parent))
