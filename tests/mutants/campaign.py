"""Take the mutants through stages of ever slower tests, and report what is left."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .sites import CannotRun, Mutant
from .trials import Verdict, judge


class Equivalent(NamedTuple):
    """A mutant that changes no result, named as the report prints it, and the proof of that."""

    path: str
    owner: str
    after: str
    reason: str


def run(
    root: Path,
    mutants: Sequence[Mutant],
    stages: Mapping[str, Sequence[str]],
    equivalents: Sequence[Equivalent] = (),
    *,
    workers: int = 1,
    patience: float = 30,
    verbose: bool = False,
) -> bool:
    """Return whether a test failed for every mutant, except for exactly the equivalent ones."""
    excused = {_named_by(entry, mutants) for entry in equivalents}
    verdicts: dict[Mutant, Verdict] = {}
    left = list(mutants)
    for stage, files in stages.items():
        if not left:
            break
        print(f"Trying {len(left)} mutants against {stage}.", flush=True)
        for mutant, verdict in judge(root, left, files, workers, patience):
            # Surviving a later stage does not explain a timeout in an earlier one.
            if verdict.status != "survived" or mutant not in verdicts:
                verdicts[mutant] = verdict
            status = _status(verdict, mutant in excused)
            if verbose or status not in ("killed", "equivalent"):
                print(_line(status, mutant, verdict), flush=True)
        left = [m for m in left if verdicts[m].status != "killed" and m not in excused]
    return _report(verdicts, excused)


def _named_by(entry: Equivalent, mutants: Sequence[Mutant]) -> Mutant:
    found = [m for m in mutants if (m.path, m.owner, m.after) == entry[:3]]
    if len(found) != 1:
        raise CannotRun(f"The equivalent {entry[:3]} is stale: it names {len(found)} mutants.")
    return found[0]


def _status(verdict: Verdict, is_excused: bool) -> str:
    if is_excused:
        return {"survived": "equivalent", "killed": "stale"}.get(verdict.status, verdict.status)
    return verdict.status


def _line(status: str, mutant: Mutant, verdict: Verdict) -> str:
    return f"  {status}: {mutant}" + (f"  ({verdict.detail})" if verdict.detail else "")


def _report(verdicts: Mapping[Mutant, Verdict], excused: set[Mutant]) -> bool:
    statuses = {m: _status(verdict, m in excused) for m, verdict in verdicts.items()}
    counts = Counter({"killed": 0, "equivalent": 0, "survived": 0, "timed out": 0})
    counts.update(statuses.values())
    print(f"{len(verdicts)} mutants:", ", ".join(f"{n} {status}" for status, n in counts.items()))
    faults = [m for m, status in statuses.items() if status not in ("killed", "equivalent")]
    for mutant in faults:
        print(_line(statuses[mutant], mutant, verdicts[mutant]))
    return not faults
