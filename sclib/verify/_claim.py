"""A claim: a named statement, and the record of the steps that checked it."""

import copy
import re
from collections.abc import Callable, Sequence
from typing import Any

from . import _display, _numeric, _symbolic
from ._failure import CheckFailed
from ._numeric import Control

VERDICTS = ("as printed", "repaired", "refuted", "new")
MACHINE_CHECKED = ("symbolic", "numeric", "counterexample")
_MOST_COVERED = 3


class Claim:
    """A statement to check step by step. As the last line of a cell, it displays its steps.

    The first argument of each step, ``text``, says in words what it checks. In a numerical step,
    ``observed`` is a number or an array, and ``claimed`` is one number or has the same shape.

    Parameters
    ----------
    id : str
        Lower-case words joined by hyphens. In the book, the label of the statement's box.
    verdict : {"as printed", "repaired", "refuted", "new"}
        How the statement stands to its source.
    covers : list of str
        The statements of the sources that it settles, at most three.
    uses : list of str
        The ids of the claims that its proof rests on.
    erratum : str
        What is wrong in the source. A repaired or refuted claim needs one.

    Examples
    --------
    >>> import sympy as sp
    >>> from sclib.verify import Claim
    >>> k, n = sp.symbols("k n", positive=True, integer=True)
    >>> claim = Claim("odd-numbers", verdict="new")
    >>> claim.identity("They sum to a square.", sp.summation(2 * k - 1, (k, 1, n)), n**2)
    >>> claim.record()["steps"]
    [{'kind': 'symbolic', 'text': 'They sum to a square.'}]
    """

    def __init__(
        self,
        id: str,
        *,
        verdict: str,
        covers: Sequence[str] = (),
        uses: Sequence[str] = (),
        erratum: str = "",
    ) -> None:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id):
            raise ValueError(f"id={id!r} is not valid: use lower-case words joined by hyphens.")
        if verdict not in VERDICTS:
            raise ValueError(f"verdict={verdict!r} is not valid: choose from {VERDICTS}.")
        if isinstance(covers, str) or len(covers) > _MOST_COVERED:
            raise ValueError(f"covers={covers!r} is not valid: pass a list of at most three names.")
        if isinstance(uses, str):
            raise ValueError(f"uses={uses!r} is not valid: pass a list of ids.")
        if bool(erratum) != (verdict in ("repaired", "refuted")):
            raise ValueError(
                f"erratum={erratum!r} is not valid for the verdict {verdict!r}: "
                "give one for a repaired or refuted claim, and for no other."
            )
        self._record: dict[str, Any] = {
            "id": id,
            "covers": list(covers),
            "verdict": verdict,
            "uses": list(uses),
            "erratum": erratum,
            "bounds": [],
            "steps": [],
        }
        self._failed: list[str] = []

    def identity(self, text: str, left: Any, right: Any, *, size: str = "") -> None:
        """Check that two SymPy expressions, or matrices, are equal.

        ``size`` records the dimensions, when the step is checked for those only.
        """
        self._step("symbolic", text, lambda: _symbolic.check_identity(left, right), size=size)

    def inequality(
        self, text: str, smaller: Any, larger: Any, *, by: Any = None, size: str = ""
    ) -> None:
        """Check that ``smaller <= larger`` for all values that the symbols' assumptions allow.

        ``by`` is the certificate: ``larger - smaller`` rewritten so that SymPy sees its sign,
        say as a sum of squares or a product, or else a ``Rising``.
        """
        self._step(
            "symbolic", text, lambda: _symbolic.check_inequality(smaller, larger, by), size=size
        )

    def matches(
        self, text: str, derived: Any, model: Any, key: str, *arguments: Any, size: str = ""
    ) -> None:
        """Check that ``model.bounds()[key]`` is the derived formula, and record that it is.

        The key may also name one of the candidates for "best". Given ``arguments``, the bound is
        what the model's method ``key`` returns for them.
        """

        def check() -> None:
            best = model.bounds()["best"]
            offered = best.candidates | {"best": best}
            bound = getattr(model, key)(*arguments) if arguments else offered[key]
            _symbolic.check_identity(derived, bound.expr)

        self._step("symbolic", text, check, size=size)
        if (name := f"{type(model).__name__}.{key}") not in self._record["bounds"]:
            self._record["bounds"].append(name)

    def at_most(self, text: str, observed: Any, claimed: Any, control: Control) -> None:
        """Check ``observed <= claimed`` in every case, to a relative 1e-9; record the top ratio."""
        self._numeric(text, control, lambda: _numeric.check_at_most(observed, claimed, control))

    def agrees(
        self, text: str, observed: Any, claimed: Any, control: Control, *, tolerance: float = 1e-9
    ) -> None:
        """Check that two arrays agree entry by entry, to a relative ``tolerance``.

        A claimed zero has no scale of its own, and takes that of the largest claimed entry.
        """
        self._numeric(
            text, control, lambda: _numeric.check_agrees(observed, claimed, control, tolerance)
        )

    def mean_at_most(self, text: str, draws: Any, claimed: float, control: Control) -> None:
        """Check that a 99.9% interval for the mean of independent draws lies below ``claimed``.

        The control's interval must lie wholly above its bound.
        """
        self._numeric(text, control, lambda: _numeric.check_mean_at_most(draws, claimed, control))

    def counterexample(self, text: str, observed: Any, claimed: Any) -> None:
        """Check that a source's ``observed <= claimed`` fails in this one case."""
        self._step("counterexample", text, lambda: _numeric.check_counterexample(observed, claimed))

    def argued(self, text: str) -> None:
        """Record a step that the page argues in words, and no machine checks."""
        self._step("argued", text, lambda: None)

    def cited(self, text: str) -> None:
        """Record a step that is taken from the source which ``text`` names."""
        self._step("cited", text, lambda: None)

    def record(self) -> dict[str, Any]:
        """Return the claim as plain data. Raise if its steps do not support it."""
        name, kinds = self._record["id"], {step["kind"] for step in self._record["steps"]}
        if self._failed:
            raise CheckFailed(f"{name}: the step '{self._failed[0]}' failed")
        if kinds.isdisjoint(MACHINE_CHECKED):
            raise CheckFailed(f"{name}: no step is checked by machine")
        if self._record["verdict"] == "refuted" and "counterexample" not in kinds:
            raise CheckFailed(f"{name}: a refutation needs a counterexample")
        return copy.deepcopy(self._record)

    def __repr__(self) -> str:
        return f"<Claim {self._record['id']}: {len(self._record['steps'])} steps>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        # The book's ledger reads the record from the output's metadata.
        record = self.record()
        views = {"text/plain": _display.text(record), "text/html": _display.html(record)}
        return views, {"sclib_claim": record}

    def _numeric(self, text: str, control: Control, check: Callable[[], dict[str, Any]]) -> None:
        self._step("numeric", text, lambda: {**check(), "control": control.text})

    def _step(
        self, kind: str, text: str, check: Callable[[], dict[str, Any] | None], size: str = ""
    ) -> None:
        # Counted as failed until it returns, so that catching its exception saves nothing.
        self._failed.append(text)
        try:
            findings = check() or {}
        except CheckFailed as failure:
            raise CheckFailed(f"{self._record['id']}, step '{text}': {failure}") from None
        self._failed.pop()
        scope = {"size": size} if size else {}
        self._record["steps"].append({"kind": kind, "text": text, **findings, **scope})
