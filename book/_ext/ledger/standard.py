"""Two rules: the page is what is checked, and every check can fail."""

from collections.abc import Iterator, Mapping

from sclib.verify._strength import has_strong_step
from sclib.verify._verdicts import COARSE

from . import comparison, values
from .notebooks import Box
from .rules import Record


def printed(claim: Record, boxes: Mapping[str, Box]) -> str:
    """Say how the formulas of a claim's own box are compared with it."""
    held = claim.get("boxes", {}).get(claim["id"])
    box = boxes.get(claim["id"])
    if not (held and box and comparison.FORMULA.search(f"{box.title}\n{box.body}")):
        return "none"
    return "value" if held["formulas"] else "fingerprint"


def box_problems(page: str, claims: list[Record], boxes: Mapping[str, Box | None]) -> Iterator[str]:
    """Every box must be held by a claim, and agree with it. None stands for an unreadable box."""
    held = [(label, one) for claim in claims for label, one in claim.get("boxes", {}).items()]
    for label, one in held:
        if (box := boxes.get(label)) is None:
            yield f"a claim in {page} holds the box {label}, which is not on that page"
        elif difference := comparison.difference(box, one):
            yield f"the box {label} in {page} {difference}"
    for label in boxes.keys() - {label for label, _ in held}:
        yield (
            f"the box {label} in {page} is compared with no claim: "
            'give it a :label:, and call states(fingerprint="?", ...) in its check'
        )


def claim_problems(page: str, claims: list[Record], tautologies: list[str]) -> Iterator[str]:
    for step in tautologies:
        yield f"{step} in {page} is no check: its two sides are the same"
    for claim in claims:
        name = claim["id"]
        verdict = claim["verdict"]
        if verdict in COARSE:
            yield f"the claim {name} has the verdict {verdict!r}: choose a finer one"
        if not has_strong_step(claim) and not claim.get("why_weak"):
            yield (
                f"the claim {name} has nothing stronger than sanity checks and matches with the "
                "library: add a step that could notice a small error, or give why_weak"
            )
        if claim.get("bounds") and claim["printed"] != "value":
            yield f"the claim {name} derives a bound of the library, and needs a box that prints it"
        assumed = [statement for statement in claim["covers"] if " assumption " in statement]
        if assumed and verdict in ("false, repaired", "refuted"):
            yield f"the claim {name} calls {assumed[0]} false, which an assumption cannot be"


def recall_problems(claims: list[Record]) -> Iterator[str]:
    conclusions = {claim["id"]: claim.get("conclusion", {}) for claim in claims}
    for claim in claims:
        for source, formulas in claim.get("recalls", {}).items():
            for name, text in formulas.items():
                recalled = values.from_record(text)
                opening = f"the claim {claim['id']} recalls {name} = {recalled} from {source}"
                if name not in conclusions.get(source, {}):
                    yield f"{opening}, which states no formula of that name"
                    continue
                stated = values.from_record(conclusions[source][name])
                if not values.are_equal(recalled, stated):
                    yield f"{opening}, which has {stated}"
