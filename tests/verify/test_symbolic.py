"""Mostly false statements: each must raise."""

import pytest
import sympy as sp

from sclib.verify import CheckFailed, Claim, Rising

a, b = sp.symbols("a b", real=True)
t = sp.Symbol("t", nonnegative=True)
positive = sp.Symbol("s", positive=True)
whole = sp.Symbol("k", nonnegative=True, integer=True)
tiny = sp.Rational(1, 10**30)


@pytest.fixture
def claim():
    return Claim("test", verdict="new")


def test_true_statements_pass(claim):
    claim.identity("", sp.sin(a) ** 2 + sp.cos(a) ** 2, 1)
    claim.identity("", sp.Matrix([a, b]) * 2, [2 * a, b + b], size="2")
    claim.inequality("", 0, a**2)
    claim.inequality("", 2 * a * b, a**2 + b**2, by=(a - b) ** 2)
    claim.inequality("", sp.log(1 + t), t, by=Rising(t, t / (1 + t)))
    claim.inequality("", 1 + t + t**2 / 2, sp.exp(t), by=Rising(t, Rising(t, Rising(t))))
    assert [step["kind"] for step in claim.record()["steps"]] == ["symbolic"] * 6
    assert claim.record()["steps"][1]["size"] == "2"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((a + b) ** 2, a**2 + b**2),
        (a, a + tiny),
        (sp.sqrt(a**2), a),
        (a, sp.Symbol("a")),
        (sp.Function("f")(a), sp.Function("f")(b)),  # undecided
        ([a, b], [a, a]),
        ([a, a], a),
        ([], []),
        (sp.nan, sp.nan),
        (sp.oo, sp.oo),
        (a / 0, a / 0),
        (a * sp.oo, a * sp.oo),
        (1 + 1e-20, 1),
        (True, True),
        (a > 0, a > 0),
        ("a", "a"),
        (None, None),
    ],
    ids=str,
)
def test_false_identities_raise(claim, left, right):
    with pytest.raises(CheckFailed):
        claim.identity("", left, right)


@pytest.mark.parametrize(
    ("smaller", "larger", "by"),
    [
        (a**2 + b**2, 2 * a * b, (a - b) ** 2),
        (2 * a * b, a**2 + b**2, None),  # true, but undecided without a certificate
        (3 * a * b, a**2 + b**2, (a - b) ** 2),
        (0, a, a),
        (tiny, a**2, None),
        (0, sp.Symbol("z") ** 2, None),  # z may be imaginary
        (0, 1 / t, None),
        (sp.I, sp.I + 1, None),
        (sp.sqrt(a), sp.sqrt(a) + 1, None),  # not real for a < 0
        (1 / a, 1 / a + 1, None),
        (0, sp.nan, None),
        (0, 0.5, None),
        ([0, 0], [1, -1], None),
        (t, sp.log(1 + t), Rising(t)),
        (1, t, Rising(t)),  # rises, from below zero
        (0, t - t**2, Rising(t, Rising(t))),
        (0, a, Rising(a)),  # a may be negative
        (0, -t, Rising(positive)),  # another variable
        (0, t, Rising(t, 2)),
        (0, 1 / (1 - t), Rising(t, 1 / (1 - t) ** 2)),  # rises on each side of a pole
        (0, -1 / positive, Rising(positive)),
        (0, sp.log(positive), Rising(positive)),
        (0, sp.tan(t), Rising(t)),
        (0, sp.Piecewise((t, t < 1), (t - 5, True)), Rising(t)),  # a jump
        (1, sp.Integer(0) ** t, Rising(t)),
        (0, whole - 1, Rising(whole)),
    ],
    ids=str,
)
def test_false_or_undecided_inequalities_raise(claim, smaller, larger, by):
    with pytest.raises(CheckFailed):
        claim.inequality("", smaller, larger, by=by)
