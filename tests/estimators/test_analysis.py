import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from sclib.datasets import cosparse_signals
from sclib.estimators import AnalysisOperatorLearner
from sclib.manifolds import Oblique
from sclib.models import Analysis
from sclib.recovery import distance

SHAPES = [(3, 2), (4, 3)]


@pytest.fixture
def X(rng):
    return Oblique(p=6, d=200).random(rng)


def learner(**settings):
    defaults = {"shapes": SHAPES, "max_iter": 20, "tol": 0, "batch_size": 50, "random_state": 0}
    return AnalysisOperatorLearner(**defaults | settings)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("ignore:With nu=500")  # some of its samples lie far from the origin
def test_scikit_learn_accepts_it():
    results = check_estimator(AnalysisOperatorLearner(max_iter=30, tol=0))
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("solver", ["auto", "averaged_armijo"])
def test_it_recovers_an_operator(rng, dtype, solver):
    truth = np.kron(*(np.linalg.qr(rng.standard_normal((p, p))).Q for p in (4, 5)))
    signals = cosparse_signals(truth, 5000, 10, 0.01, rng).astype(dtype)
    fitted = learner(
        shapes=[(4, 4), (5, 5)], max_iter=500, batch_size=500, step_size=0.005, solver=solver
    )
    assert distance(truth, fitted.fit(signals).components_) < 0.05
    assert fitted.components_.dtype == dtype


def test_what_a_fit_gives(X):
    fitted = learner(nu=30).fit(X)
    assert_array_equal(fitted.components_, np.kron(*fitted.factors_))
    assert_allclose(np.linalg.norm(fitted.components_, axis=1), 1)
    assert fitted.n_iter_ == 20 and {len(v) for v in fitted.history_.values()} == {20}
    assert_allclose(fitted.transform(X), X @ fitted.components_.T)
    assert fitted.score(X) == pytest.approx(-np.log1p(30 * fitted.transform(X) ** 2).sum() / 200)
    assert fitted.set_params(nu=7).model(radius=2) == Analysis(SHAPES, 30, 2)
    assert learner(shapes=None).fit(X).components_.shape == (6, 6)


def test_the_start_is_normalised_and_left_alone(rng, X):
    model = Analysis(SHAPES)
    start = model.manifold.random(rng)
    init = [5 * factor for factor in start]
    fitted = learner(init=init, batch_size=10**6).fit(X)
    assert_array_equal(init[1], 5 * start[1])
    assert fitted.history_["cost"][0] == pytest.approx(
        model.training_cost(150, 1e-4).value(start, X)
    )


def test_the_callback_sees_each_iterate_and_cannot_disturb_it(X):
    seen = []

    def vandal(iteration, factors):
        seen.append((iteration, factors[0].copy()))
        factors[0][:] = 0

    watched = learner(callback=vandal).fit(X)
    assert [iteration for iteration, _ in seen] == list(range(1, 21))
    assert_array_equal(seen[-1][1], watched.factors_[0])
    assert_array_equal(watched.components_, learner().fit(X).components_)


def test_the_seed_matters(X):
    clean = learner().fit(X).components_
    for seed in [1, np.random.default_rng(1), np.random.RandomState(1)]:
        assert distance(learner(random_state=seed).fit(X).components_, clean) > 1e-3


def test_progress_shows_only_when_asked(X, capsys):
    learner().fit(X)
    assert capsys.readouterr() == ("", "")
    learner(verbose=True).fit(X)
    assert "20/20" in capsys.readouterr().err


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("length", "remedy"), [(1e-8, "raise"), (0.01, "raise"), (255, "lower"), (1e8, "lower")]
)
def test_it_warns_of_signals_that_do_not_suit_nu(X, length, remedy):
    with pytest.warns(ConvergenceWarning, match=f"signals of length about .*{remedy} nu"):
        learner().fit(length * X)
    suited = learner(nu=500 / length**2).fit(length * X)
    assert_allclose(suited.components_, learner().fit(X).components_, atol=1e-9)


@pytest.mark.filterwarnings("error")
def test_it_warns_unless_it_settles(X):
    assert learner(tol=1e-2, max_iter=5000).fit(X).n_iter_ < 5000
    with pytest.warns(ConvergenceWarning, match="max_iter=20"):
        learner(tol=1e-2).fit(X)
    with pytest.warns(ConvergenceWarning, match="lower step_size"):
        learner(solver="averaged_armijo", step_size=1e12, batch_size=200).fit(X)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"shapes": [(8, 7)]}, "6 features"),
        ({"shapes": [(5, 6)]}, "rank_weight=0"),
        ({"solver": "adam"}, "solver='adam'"),
        ({"batch_size": 0}, "batch_size=0"),
        ({"max_iter": 1.5}, "max_iter=1.5"),
        ({"tol": -1}, "tol=-1"),
        ({"nu": 0}, "nu=0"),
        ({"rank_weight": -1}, "rank_weight=-1"),
        ({"callback": 3}, "callback=3"),
        ({"init": np.ones((12, 6))}, "list of 2"),
        ({"init": [np.ones(shape) for shape in SHAPES]}, "parallel rows"),
    ],
)
def test_refusals(X, setting, message):
    refused = learner(**setting)
    with pytest.raises(ValueError, match=message):
        refused.fit(X)
    with pytest.raises(NotFittedError):
        refused.model()
