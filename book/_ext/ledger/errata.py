"""The errata as one table, in the order of the sources."""

import csv
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from docutils import nodes

from sclib.verify._display import findings

from .rules import Record

Link = Callable[[Record], nodes.Node]

_COLUMNS = {"In the source": 20, "What is wrong, and the repair": 62, "In this book": 18}


@cache
def sections() -> dict[str, str]:
    """Map the statements that have errata, in the order of their source, to their sections."""
    with Path(__file__).with_name("places.tsv").open(encoding="utf-8") as file:
        return {row["statement"]: row["section"] for row in csv.DictReader(file, delimiter="\t")}


def problems(claims: list[Record]) -> Iterator[str]:
    for claim in claims:
        if claim["erratum"] and _statement(claim) not in sections():
            yield f"places.tsv has no row for {_statement(claim)}, which {claim['id']} corrects"


def table(claims: list[Record], link: Link) -> nodes.table:
    body = nodes.tbody()
    for statement, section in sections().items():
        about = [claim for claim in claims if claim["erratum"] and _statement(claim) == statement]
        about.sort(key=lambda claim: claim["verdict"] != "refuted")  # the fault before its repair
        if about:
            faults = [*(_line(claim["erratum"]) for claim in about), *_counterexamples(about)]
            links = [_line(link(claim), f" ({claim['verdict']})") for claim in about]
            body += _row(_place(about[0]["covers"], section), faults, links)
    head = nodes.thead("", _row(*([_line(title)] for title in _COLUMNS)))
    columns = [nodes.colspec(colwidth=width) for width in _COLUMNS.values()]
    group = nodes.tgroup("", *columns, head, body, cols=len(columns))
    return nodes.table("", group, classes=["colwidths-given", "longtable", "sclib-errata"])


def _statement(claim: Record) -> str:
    return claim["covers"][0] if claim["covers"] else claim["id"]


def _place(statements: list[str], section: str) -> list[nodes.Node]:
    source = statements[0].split()[0]
    names = [name.removeprefix(f"{source} ").removeprefix(f"{section} ") for name in statements]
    part = "section" if "." in section else "chapter"
    return [_line(nodes.strong(text=", ".join(names))), _line(f"{source}, {part} {section}")]


def _counterexamples(claims: list[Record]) -> list[nodes.Node]:
    return [
        _line(nodes.emphasis(text="Counterexample. "), f"{step['text']} {findings(step)}")
        for claim in claims
        for step in claim["steps"]
        if step["kind"] == "counterexample"
    ]


def _line(*parts: str | nodes.Node) -> nodes.Node:
    children = (part if isinstance(part, nodes.Node) else nodes.Text(part) for part in parts)
    return nodes.paragraph("", "", *children)


def _row(*cells: list[nodes.Node]) -> nodes.row:
    return nodes.row("", *(nodes.entry("", *cell) for cell in cells))
