import pickle

import numpy as np
import pytest
import sympy as sp

from sclib import symbols
from sclib.bounds import Bound, Lipschitz, hc, hc_beta, hc_general, mr
from sclib.manifolds import Oblique, Stiefel

n = symbols.n
HC = hc(0.5, Lipschitz(5, "row"), Oblique(3, 4))


def test_terms_expression_and_arrays_agree():
    value = HC(1000, 0.1)
    assert type(value) is float and sum(HC.terms(1000, 0.1).values()) == value
    assert float(HC.expr.subs({symbols.n: 1000, symbols.delta: 0.1})) == pytest.approx(value)
    assert HC([[10, 1000]], 0.1).tolist() == [[HC(10, 0.1), value]]
    assert (HC.method(10), HC.trivial) == ("hc", 0.5)
    assert HC(1) > HC.trivial
    assert pickle.loads(pickle.dumps(HC))(1000, 0.1) == value


@pytest.mark.parametrize("n", [np.int8(127), np.uint16(60_000), np.int32(2**31 - 1), 10**30])
def test_integers_of_any_width(n):
    assert HC(n) == HC(float(n))


def test_the_cover_is_taken_in_the_norm_of_the_constant():
    frobenius = hc(0.5, Lipschitz(5, "frobenius"), Oblique(3, 4))
    assert frobenius(100) == pytest.approx(0.5 * np.sqrt((12 * np.log(60) + np.log(40)) / 200) + 1)


def test_sample_size_against_a_closed_form():
    bound = mr(1, 1 / sp.sqrt(symbols.n))
    constant = np.sqrt(2 * np.pi) + np.sqrt(np.log(2 / 0.01) / 2)
    for eta in [100, 3, 0.7, 1e-3]:
        assert bound.sample_size(eta, 0.01) == np.ceil((constant / eta) ** 2)
    huge = bound.sample_size(1e-20)
    assert type(huge) is int and bound(huge) <= 1e-20 < bound(huge - 1)


def test_hc_general_waits_until_it_can_afford_a_coarse_net():
    # With so small an L, beta is h, and the 1-net needs log n >= log C = log(3 pi) + pi.
    bound = hc_general(1, Lipschitz(1e-6, "operator"), Stiefel(4, 2))
    assert bound.sample_size(1e6) == np.ceil(3 * np.pi * np.exp(np.pi))


def test_sample_size_skips_a_dip_before_the_bound_falls():
    bound = hc_beta(1, Lipschitz(1, "row"), Oblique(2, 2))
    values = bound(np.arange(1, 2000))
    assert values[0] < values[1]
    for eta in [*np.linspace(0.5, 6, 60), values[1], values[2]]:
        assert bound.sample_size(eta) == np.flatnonzero(values > eta).max(initial=-1) + 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: HC(0), "n=0"),
        (lambda: HC([5, 0.5]), "n="),
        (lambda: HC(np.nan), "n contains NaN"),
        (lambda: HC("10"), "n='10'"),
        (lambda: HC(10, 0), "delta=0"),
        (lambda: HC.method(10, 1), "delta=1"),
        (lambda: HC.sample_size(0), "eta=0"),
        (lambda: Bound("flat", {"all": 1}, 1).sample_size(0.5), "1e300"),
        (lambda: mr(symbols.b, 1 / symbols.n)(10), "symbols b"),
        (lambda: Lipschitz(1, "max"), "norm='max'"),
        (lambda: Lipschitz(-1, "row"), "constant=-1"),
        (lambda: hc_beta(1, Lipschitz(1, "frobenius"), Oblique(2, 2)), "not 3"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "term",
    [
        sp.log(n, 2, evaluate=False) / n,
        sp.Piecewise((sp.atan(n), n > 3), (1, True)) / n,
        sp.sqrt(sp.Integer(10) ** 401 / n) * sp.exp(-sp.Integer(460)),
        sp.Min(sp.Max(n, 7, sp.pi) ** -1, sp.exp(-n) + 1),
    ],
)
def test_a_formula_has_the_value_that_sympy_gives_it(term):
    assert Bound("any", {"term": term}, 1)(10) == pytest.approx(float(term.subs(n, 10)))
