"""What the book must satisfy before it may be built."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from sclib.verify._claim import MACHINE_CHECKED

from .shipped import shipped_models

Record = dict[str, Any]

_TOOL_CHAPTERS = (4, 5, 6)


def library_bounds() -> list[str]:
    """A method such as ``covariance_bound`` counts only where a model has its own."""
    names = []
    for model in shipped_models():
        methods = [method for method in vars(type(model)) if method.endswith("_bound")]
        candidates = model.bounds()["best"].candidates
        names += [f"{type(model).__name__}.{key}" for key in [*candidates, "best", *methods]]
    return names


def chapter_of(page: str) -> int | None:
    number = re.match(r"\d+(?=-)", Path(page).name)
    return int(number[0]) if number else None


def candidates_of(claim: Record, claims: list[Record]) -> list[Record]:
    """For the claim of a model's ``best``, the other claims that derive its candidates."""
    wanted = {
        f"{type(model).__name__}.{key}"
        for model in (shipped_models() if claim["bounds"] else [])
        if f"{type(model).__name__}.best" in claim["bounds"]
        for key in model.bounds()["best"].candidates
    }
    return [other for other in claims if other is not claim and wanted & set(other["bounds"])]


def beneath(claim: Record, claims: list[Record]) -> list[Record]:
    """List the claims that ``claim`` rests on, directly or not, in the order of ``claims``."""
    found: set[str] = set()
    reached = {*claim["uses"], *(other["id"] for other in candidates_of(claim, claims))}
    while reached - found:
        found |= reached
        reached = {used for other in claims if other["id"] in found for used in other["uses"]}
    return [other for other in claims if other["id"] in found]


def tools_beneath(claim: Record, claims: list[Record]) -> list[Record]:
    return [used for used in beneath(claim, claims) if chapter_of(used["page"]) in _TOOL_CHAPTERS]


def statements_due(pages: Iterable[str]) -> dict[str, str | None]:
    """Map each statement of the sources to the page that owes it a claim, if that page exists."""
    chapters = {chapter_of(page): page for page in pages}
    with Path(__file__).with_name("statements.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["statement"]: chapters.get(int(row["chapter"])) for row in rows}


def problems(
    claims: list[Record],
    boxes: Mapping[str, str],
    due: Mapping[str, str | None],
    bounds: Iterable[str],
) -> Iterator[str]:
    """Describe each broken rule. ``boxes`` maps the label of a numbered box to its page."""
    for name, copies in Counter(claim["id"] for claim in claims).items():
        if copies > 1:
            yield f"the claim {name} is shown {copies} times"

    by_id = {claim["id"]: claim for claim in claims}
    for label, page in boxes.items():
        if label not in by_id or by_id[label]["page"] != page:
            yield f"the numbered box {label} in {page} has no claim of that id on its page"
    for claim in claims:
        yield from _problems_of(claim, by_id, due)
        # The tools give upper bounds. A lower bound has its own, in its chapter.
        upper = [name for name in claim["bounds"] if not name.endswith("_lower_bound")]
        if upper and not tools_beneath(claim, claims):
            yield f"the claim {claim['id']} derives a bound but rests on no tool of chapters 4 to 6"

    covered = {(name, claim["page"]) for claim in claims for name in claim["covers"]}
    for name, owner in due.items():
        if owner is not None and (name, owner) not in covered:
            yield f"no claim in {owner} covers {name}"

    standing = [claim for claim in claims if claim["verdict"] != "refuted"]
    for name in sorted(set(bounds).difference(*(claim["bounds"] for claim in standing))):
        yield f"the library's bound {name} has no claim"

    try:
        TopologicalSorter({claim["id"]: claim["uses"] for claim in claims}).prepare()
    except CycleError as error:
        yield f"these claims rest on each other: {', '.join(error.args[1])}"


def _problems_of(
    claim: Record, by_id: Mapping[str, Record], statements: Mapping[str, object]
) -> Iterator[str]:
    name = claim["id"]
    if not any(step["kind"] in MACHINE_CHECKED for step in claim["steps"]):
        yield f"the claim {name} has no machine-checked step"
    for used in claim["uses"]:
        if used not in by_id:
            yield f"the claim {name} uses the unknown claim {used}"
        elif by_id[used]["verdict"] == "refuted":
            yield f"the claim {name} uses the refuted claim {used}"
    for statement in claim["covers"]:
        if statement not in statements:
            yield f"the claim {name} covers the unknown statement {statement}"
