"""Where a bound starts to hold."""

import numpy as np
import sympy as sp

from sclib.bounds import Bound, Lipschitz, hc_general
from sclib.bounds._best import Best
from sclib.bounds._concentrated import _refined
from sclib.manifolds import Oblique
from sclib.symbols import n

CIRCLE, SLOPE = Oblique(p=2, d=1), Lipschitz(1, "row")


def test_a_condition_holds_from_zero_on_in_numbers_and_in_the_formula():
    late = Bound("late", {"all": 1 / n}, trivial=1, side_conditions=[n - 4])
    best = Best([late])
    assert late([3.5, 4]).tolist() == best([3.5, 4]).tolist() == [np.inf, 0.25]
    assert [best.expr.subs(n, size) for size in (3.5, 4)] == [sp.oo, sp.Rational(1, 4)]


def test_the_general_bound_needs_five_signals():
    assert np.isfinite(hc_general(1, SLOPE, CIRCLE)([4, 5])).tolist() == [False, True]


def test_the_general_bound_needs_its_deviation_within_reach():
    # Chapter 10 asks for beta log n + t <= n T^2. The models have only T = 1 and T = infinity.
    c, reach, t, sizes = 2, 3, 400, np.arange(5, 500)
    bound = _refined("general", sp.Integer(c), reach, sp.Integer(t), SLOPE, CIRCLE, sp.oo)
    beta = 2 * np.log(2 * 3 / c)
    holds = beta * np.log(sizes) + t <= sizes * reach**2
    assert not holds[0] and np.array_equal(np.isfinite(bound(sizes)), holds)
