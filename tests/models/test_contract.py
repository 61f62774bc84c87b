"""What every model must satisfy."""

import json
from pathlib import Path

import numpy as np
import pytest

from sclib import measure, models
from sclib.manifolds import NORMS, Oblique
from sclib.models import Analysis, Dictionary
from sclib.penalties import L1, ElasticNet, KSparse, LpPower

MODELS = [
    Dictionary(4, 6, L1(0.2)),
    Dictionary(4, 3, L1(0.5), radius=3),
    Dictionary(4, 6, ElasticNet(0.2, 0.3), radius=2),
    Dictionary(2, 3, LpPower(0.4, 1.5, 2), radius=0.5),
    Dictionary(5, 4, KSparse(2, 0.05), radius=2),
    Analysis([(5, 3)], nu=30),
    Analysis([(5, 3)], nu=2, radius=0.5),
    Analysis([(3, 2), (5, 4)], nu=30, radius=2),
    Analysis([(3, 2), (2, 3), (5, 4)], nu=10),
]
CASES = json.loads(Path(__file__).with_name("reference-values.json").read_text())["cases"]
each_model = pytest.mark.parametrize("model", MODELS)


def signals(model, n, rng):
    return model.radius * Oblique(model.p, n).random(rng)


def factors(w):
    return w if isinstance(w, list) else [w]


def rows(w):
    return [row for part in factors(w) for row in part]


def nearby_members(model, time, rng):
    manifold = model.manifold
    while True:
        w = manifold.random(rng)
        v = manifold.geodesic(w, manifold.tangent(w, manifold.random(rng)), time)
        if not isinstance(model, Dictionary) or (model.contains(w) and model.contains(v)):
            return w, v


def test_every_model_is_listed():
    assert {type(model).__name__ for model in MODELS} == set(models.__all__)


@pytest.mark.parametrize("case", CASES)
def test_bounds_against_reference_values(case):
    parameters = dict(case["parameters"])
    if "weight" in parameters:
        parameters["penalty"] = L1(parameters.pop("weight"))
    bounds = getattr(models, case["model"])(**parameters).bounds()
    values = {key: bound(case["n"], case["delta"]) for key, bound in bounds.items()}
    assert values == pytest.approx(case["bounds"], rel=1e-12)


@each_model
def test_gradient_against_finite_differences(model, rng):
    manifold, X, weights = model.manifold, signals(model, 700, rng), rng.standard_normal(700)
    w = manifold.random(rng)
    direction = manifold.tangent(w, manifold.random(rng))
    value, gradient = model.loss_and_gradient(w, X, weights=weights)
    ahead, behind = (model.losses(manifold.geodesic(w, direction, t), X) for t in (1e-6, -1e-6))
    slope = sum(map(np.dot, rows(gradient), rows(direction)))
    assert value == pytest.approx(weights @ model.losses(w, X))
    assert slope == pytest.approx(weights @ (ahead - behind) / 2e-6, rel=1e-5)
    assert model.loss_and_gradient(w, X)[0] == pytest.approx(model.losses(w, X).mean())


@each_model
def test_range_and_lipschitz_constants(model, rng):
    X = signals(model, 200, rng)
    constants = {norm: float(model.lipschitz(norm).constant) for norm in NORMS}
    for time in np.geomspace(1e-3, 2, 20):
        w, v = nearby_members(model, time, rng)
        moves = [np.linalg.norm(a - b) for a, b in zip(rows(w), rows(v), strict=True)]
        losses = model.losses(w, X)
        change = np.abs(losses - model.losses(v, X)).max()
        assert losses.min() >= 0 and losses.max() <= model.bounds()["hc"].trivial * (1 + 1e-12)
        assert change <= constants["row"] * max(moves)
        pairs = zip(factors(w), factors(v), strict=True)
        assert change <= constants["operator"] * max(np.linalg.norm(a - b, 2) for a, b in pairs)
        assert change <= constants["frobenius"] * np.linalg.norm(moves)


@each_model
def test_bounds_lie_above_a_measured_gap(model, rng):
    X, fresh = signals(model, 100, rng), signals(model, 1000, rng)
    gap = measure.uniform_gap(model, X, fresh, rng, restarts=1)
    assert 0 < gap.value < min(bound(100) for bound in model.bounds().values())


@each_model
def test_bad_data_is_refused(model, rng):
    w, X = model.manifold.random(rng), signals(model, 7, rng)
    for arguments, message in [((w, X.T), "X has shape"), ((w, X * np.nan), "X contains NaN")]:
        with pytest.raises(ValueError, match=message):
            model.losses(*arguments)
    with pytest.raises(ValueError, match="^w"):
        model.losses(X, X)
    with pytest.raises(ValueError, match="unsupervised"):
        model.losses(w, X, y=np.ones(7))


def test_a_description_may_be_of_any_size():
    side = np.int32(2**30)
    assert Dictionary(side, side, L1(1)).bounds()["hc"](10**30) == pytest.approx(
        0.5 * np.sqrt(2.0**60 * np.log(3e15) / 2e30)
    )
    assert Analysis([(side, side)] * 3).bounds()["mr"].trivial == pytest.approx(2**90 * np.log(501))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Dictionary(0, 3, L1(1)), "p=0"),
        (lambda: Dictionary(2, 3, 0.1), "penalty=0.1"),
        (lambda: Dictionary(2, 3, L1(1), radius=0), "radius=0"),
        (lambda: Analysis((64, 49)), "list of"),
        (lambda: Analysis([]), "list of"),
        (lambda: Analysis([(3, -2)]), r"shapes\[0\]\[1\]=-2"),
        (lambda: Analysis([(3, 2)], nu=np.inf), "nu=inf"),
    ],
)
def test_impossible_parameters(call, message):
    with pytest.raises(ValueError, match=message):
        call()
