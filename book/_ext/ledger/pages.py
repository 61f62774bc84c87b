"""The content of the ledger page, as document nodes."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby

from docutils import nodes

from sclib.verify._claim import MACHINE_CHECKED
from sclib.verify._display import kind_shown

from .rules import Record, beneath, candidates_of, chapter_of, tools_beneath

#: Takes a claim's id and a text, and links to the claim's own page.
Link = Callable[[str, str], nodes.Node]

_COMPARISONS = {"value": ["compared by value"], "fingerprint": ["compared by fingerprint"]}


def ledger(claims: list[Record], link: Link, name: Callable[[Record], str]) -> list[nodes.Node]:
    names = {claim["id"]: name(claim) for claim in claims}
    verdicts = Counter(claim["verdict"] for claim in claims)
    kinds = Counter(kind_shown(step) for claim in claims for step in claim["steps"])
    totals = f"The book has {len(claims)} claims: {_tally(verdicts)}. Their steps: {_tally(kinds)}."

    def to_entry(claim_id: str) -> nodes.Node:
        return nodes.reference("", names.get(claim_id, claim_id), refid=f"ledger-{claim_id}")

    def entry(claim: Record) -> nodes.Node:
        users = [other["id"] for other in claims if claim["id"] in other["uses"]]
        candidates = [other["id"] for other in candidates_of(claim, claims)]
        steps = Counter(map(kind_shown, claim["steps"]))
        lines = [
            _line("Id", [nodes.literal(text=claim["id"])]),
            _line("Covers", claim["covers"]),
            _line("Credit", filter(None, [claim.get("credit")])),
            _line("Box", _COMPARISONS.get(claim.get("printed", "none"), [])),
            _line("Steps", [_tally(steps)]),
            _line("Only lightly checked", filter(None, [claim.get("why_weak")])),
        ]
        lines += [
            _line(step["kind"].capitalize(), [step["text"]])
            for step in claim["steps"]
            if step["kind"] not in MACHINE_CHECKED
        ]
        lines += [
            _line("Rests on", map(to_entry, claim["uses"])),
            _line("Chooses among", map(to_entry, candidates)),
            _line("Used by", map(to_entry, users)),
            _line("In the library", claim["bounds"]),
        ]
        if claim["bounds"]:
            tools = [tool["id"] for tool in tools_beneath(claim, claims)]
            citing = [used["id"] for used in beneath(claim, claims) if _cites(used)]
            lines += [
                _line("Tools beneath it", map(to_entry, tools)),
                _line("Cited steps beneath it", map(to_entry, citing)),
            ]
        title = [link(claim["id"], names[claim["id"]]), nodes.Text(f": {claim['verdict']}")]
        return _entry(f"ledger-{claim['id']}", title, lines)

    return [nodes.paragraph(text=totals), *_by_chapter(claims, entry)]


def _cites(claim: Record) -> bool:
    return any(step["kind"] == "cited" for step in claim["steps"])


def _by_chapter(claims: list[Record], entry: Callable[[Record], nodes.Node]) -> list[nodes.Node]:
    content: list[nodes.Node] = []
    for page, group in groupby(claims, key=lambda claim: claim["page"]):
        chapter = chapter_of(page)
        content.append(nodes.rubric(text=page if chapter is None else f"Chapter {chapter}"))
        content.append(nodes.definition_list("", *map(entry, group), classes=["sclib-ledger"]))
    return content


def _entry(anchor: str, title: list[nodes.Node], lines: Iterable[nodes.Node | None]) -> nodes.Node:
    body = nodes.definition("", *(line for line in lines if line is not None))
    term = nodes.term("", "", nodes.target(ids=[anchor]), *title)
    return nodes.definition_list_item("", term, body)


def _line(label: str, items: Iterable[str | nodes.Node]) -> nodes.Node | None:
    parts: list[nodes.Node] = []
    for item in items:
        parts += [nodes.Text(", "), nodes.Text(item) if isinstance(item, str) else item]
    if not parts:
        return None
    return nodes.paragraph("", "", nodes.emphasis(text=f"{label}: "), *parts[1:])


def _tally(counts: Counter[str]) -> str:
    return "; ".join(f"{number} {name}" for name, number in counts.most_common())
