from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from skimage import data
from sklearn.base import clone

from sclib.datasets import cosparse_signals, image_patches
from sclib.estimators import AnalysisOperatorLearner
from sclib.estimators._analysis import exchange, swaps
from sclib.estimators._analysis.batches import Batches
from sclib.estimators._analysis.exchange import Exchange
from sclib.estimators._analysis.sample import Chosen, Sample
from sclib.manifolds import Oblique
from sclib.models import Analysis
from sclib.recovery import distance, shipped_truth, train_truth


@pytest.mark.slow
def test_it_leaves_a_minimum_that_holds_descent(rng):
    truth = shipped_truth("separable")
    X = np.float32(cosparse_signals(truth, 100_000, 15, 0.05, rng))
    leverages = (np.linalg.qr(truth).Q ** 2).sum(axis=1)
    start = truth.copy()
    start[leverages.argmin()] = truth[leverages.argmax()] + 0.01 * rng.standard_normal(49)

    def ends(**settings):
        learner = AnalysisOperatorLearner([(64, 49)], init=start, random_state=0, **settings)
        return distance(truth, learner.fit(X).components_)

    assert ends(solver="averaged_armijo", max_iter=3000, tol=0) > 0.5
    assert ends(max_iter=1499, tol=0) > 0.5  # annealing alone
    assert ends() < 0.1


def test_prices_differ_as_the_costs_do(rng):
    cost = Analysis([(7, 4)], nu=20).training_cost(3, 0.7)
    others, candidates, X = (Oblique(4, d).random(rng) for d in (6, 5, 3000))
    costs_with = swaps.costs_with(
        cost, others, candidates, swaps.loss_of_each_row(candidates, X, 20)
    )
    costs = [cost.value(np.vstack([others, candidate]), X) for candidate in candidates]
    assert_allclose(np.diff(costs_with), np.diff(costs), atol=1e-5)


def test_a_new_direction_goes_before_a_cheaper_copy():
    cost, w = Analysis([(3, 3)]).training_cost(0, 0), np.eye(3)
    candidates, losses = (
        np.array([[1, 0, 0], [0, -1, 0], [0.6, 0, 0.8], [0, 0.6, 0.8]]),
        np.arange(4),
    )
    for count, chosen in (4, 2), (2, 1), (1, 0):
        best = swaps.best_candidate(cost, w, 0, candidates[:count], losses[:count])
        assert_array_equal(best, candidates[chosen])


@pytest.mark.filterwarnings("ignore:Filters")
@pytest.mark.slow
def test_it_reaches_a_lower_cost_than_the_thesis_on_photographs():
    X = np.float32(image_patches([data.camera(), data.brick()], 5, 20_000, 0))
    ours = AnalysisOperatorLearner(rank_weight=60, tol=0, random_state=0).fit(X)
    thesis = clone(ours).set_params(solver="averaged_armijo", max_iter=5000, tol=0).fit(X)
    cost = ours.model().training_cost(60, 1e-4)
    assert cost.value(ours.factors_, X) < cost.value(thesis.factors_, X)


@pytest.mark.parametrize(("gain", "warnings"), [(0.005, 0), (0.02, 1)])
def test_at_the_limit_only_a_large_gain_warns(rng, monkeypatch, recwarn, gain, warnings):
    def steady(self, w):
        self._least = 1.0
        return gain

    monkeypatch.setattr(Exchange, "_keep_if_better", steady)
    fitted = AnalysisOperatorLearner(max_iter=5000, tol=0.001).fit(Oblique(3, 9).random(rng))
    assert fitted.n_iter_ == 5000
    assert sum("max_iter" in str(warning.message) for warning in recwarn) == warnings


def test_scouts_do_not_feel_the_rank_regulariser(rng):
    X, cost = rng.standard_normal((200, 3)) * [1, 1, 0], Analysis([(4, 3)]).training_cost(1e3, 0)
    batches = Batches(Sample(X), 200, cost.shapes, rng, one_by_one=False)
    scouts = Exchange(cost, batches, [Oblique(3, 4).random(rng)], rng, False)._new_scouts()
    scouts.run(Chosen(X, np.tile(np.arange(200), (300, 1))), np.geomspace(0.1, 0.002, 300))
    assert np.abs(scouts.factors()[0][:, 2]).min() > 0.99


def test_the_suspects(rng):
    w = np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0], [-0.99, 0.14, 0]])
    X = rng.standard_normal((100, 3)) * [1, 1, 9]
    assert swaps.costliest(w, X, 1) == 1 and swaps.most_repeated(w, X, 1) in (0, 3)


@pytest.mark.parametrize("shapes", [[(9, 6)], [(3, 2), (4, 3)]])
@pytest.mark.parametrize("max_iter", [1, 1499, 1500, 3210])
def test_it_runs_as_long_as_asked_and_keeps_its_best_round(rng, shapes, max_iter):
    X, seen = Oblique(6, 80).random(rng), {}
    settings = {"tol": 0, "rank_weight": 9, "callback": seen.__setitem__, "random_state": 0}
    fitted = AnalysisOperatorLearner(shapes, max_iter=max_iter, **settings).fit(X)
    assert list(seen) == list(range(1, max_iter + 1))
    assert {len(values) for values in fitted.history_.values()} == {max_iter}
    assert_array_equal(seen[max_iter][0], fitted.factors_[0])
    cost = Analysis(shapes).training_cost(9, 1e-4)
    ends = np.cumsum(np.bincount(fitted.history_["round"]))
    assert (np.diff([cost.value(seen[end], X) for end in ends]) <= 1e-12).all()


@pytest.mark.parametrize(("shapes", "rounds"), [([(9, 6)], 6), ([(3, 2), (4, 3)], 2)])
def test_it_stops_after_its_idle_rounds(rng, shapes, rounds):
    fitted = AnalysisOperatorLearner(shapes, tol=1, random_state=0).fit(Oblique(6, 80).random(rng))
    assert fitted.n_iter_ == 1000 + 500 * rounds


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("rank_weight", [0, 1])
def test_rows_may_crowd_together(rng, dtype, rank_weight):
    X = np.outer(rng.standard_normal(30), [1, 0]).astype(dtype)
    settings = {"rank_weight": rank_weight, "max_iter": 4000, "tol": 0, "random_state": 0}
    fitted = AnalysisOperatorLearner([(12, 2)], **settings).fit(X)
    assert np.isfinite(fitted.history_["cost"]).all()
    assert np.median(np.abs(fitted.components_[:, 1])) > 0.99


@pytest.mark.parametrize(
    ("shapes", "weight"),
    [([(6, 5)], 150 * 5 * np.log(5) / (49 * np.log(49))), ([(50, 50)], 150), ([(3, 2)] * 2, 150)],
)
def test_the_default_rank_weight(rng, shapes, weight):
    model = Analysis(shapes)
    start, X = model.manifold.random(rng), Oblique(model.p, 99).random(rng)
    fitted = AnalysisOperatorLearner(shapes, init=start, max_iter=1, tol=0).fit(X)
    assert_allclose(fitted.history_["cost"], model.training_cost(weight, 1e-4).value(start, X))


def test_a_pass_takes_each_signal_once_in_a_uniform_order(rng):
    def rows(n, size, count):
        batches = Batches(Sample(np.zeros((n, 49))), size, [(64, 49)], rng, one_by_one=False)
        return np.concatenate([run.rows.ravel() for run in batches.runs(count)])

    one_pass = rows(90_003, 100, 900)
    assert len(set(one_pass)) == 90_000 and abs(np.corrcoef(one_pass, range(90_000))[0, 1]) < 0.02
    firsts = [rows(5, 2, 2) for _ in range(3000)]
    counts = np.unique(firsts, axis=0, return_counts=True)[1]
    assert len(counts) == 120 and stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize(("max_iter", "first"), [(4000, 1000), (5000, 1500), (6000, 2281)])
def test_longer_filters_get_a_longer_first_round_and_smaller_angles(rng, max_iter, first):
    length = 74  # (74 / 49)^2 = 2.281
    X = Oblique(length, 80).random(rng)
    settings = {"batch_size": 8, "max_iter": max_iter, "tol": 0, "random_state": 0}
    history = AnalysisOperatorLearner(**settings).fit(X).history_
    assert np.bincount(history["round"])[0] == first
    assert_allclose(history["step"][[0, first]], np.array([0.25, 0.1]) * 7 / np.sqrt(length))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_it_finds_all_filters_of_a_large_operator(rng):
    truth = train_truth("separable", [data.camera(), data.astronaut(), data.brick()], 11, rng)
    X = np.float32(cosparse_signals(truth, 200_000, 37, 0.05, rng))
    learned = AnalysisOperatorLearner([(144, 121)], random_state=rng).fit(X).components_
    assert np.abs(truth @ learned.T).max(axis=1).min() > 0.9


def test_the_book_prints_the_constants_that_no_argument_sets():
    chapter = Path(__file__).parents[2] / "book/16-operator-recovery.ipynb"
    text = chapter.read_text(encoding="utf-8").replace("{,}", ",")
    assert f"an inner product of at most ${swaps._SAME}$ in size" in text
    assert f"a fixed sample of up to ${exchange._N_SCORE_OPERATOR:,}$ training" in text
