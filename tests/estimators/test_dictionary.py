import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from sclib.coding import lasso
from sclib.estimators import AnalysisOperatorLearner, DictionaryLearner
from sclib.estimators._dictionary.online import OnlineDictionary
from sclib.manifolds import Oblique
from sclib.models import Dictionary
from sclib.penalties import L1, NonNegativeL1


@pytest.fixture
def X(rng):
    return Oblique(p=6, d=300).random(rng)


def learner(**settings):
    defaults = {"n_components": 9, "max_iter": 12, "tol": 0, "batch_size": 50, "random_state": 0}
    return DictionaryLearner(**defaults | settings)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("ignore:With weight")  # some of its data are 141 long
@pytest.mark.slow
def test_scikit_learn_accepts_it():
    results = check_estimator(DictionaryLearner())
    assert sum(result["status"] == "passed" for result in results) > 30


def test_partial_fit_against_a_numpy_twin(X, rng):
    D = Oblique(p=6, d=9).random(rng)
    online, past, costs = learner(init=3 * D, weight=0.2, batch_size=100), [], []
    online.partial_fit(X[:70]).partial_fit(X[70:])
    for start, end in [(0, 70), (70, 170), (170, 270), (270, 300)]:
        codes = lasso(X[start:end], D, 0.2)
        past.append((codes.values * (end / 300) ** 5, X[start:end] * (end / 300) ** 5))
        costs.append(codes.cost.mean())
        A, signals = (np.vstack(parts) for parts in zip(*past, strict=True))
        for j in range(9):
            D[j] = 0
            D[j] = A[:, j] @ (signals - A @ D)
            D[j] /= np.linalg.norm(D[j])
    assert_allclose(online.components_, D)
    assert_allclose(online.history_["cost"], costs)
    assert online.n_iter_ == 4


def test_it_recovers_a_planted_dictionary(rng):
    truth = Oblique(p=20, d=12).random(rng)
    codes = rng.standard_normal((4000, 12)) * (rng.uniform(size=(4000, 12)) < 0.15)
    fitted = DictionaryLearner(16, random_state=rng).fit(codes @ truth)
    assert np.abs(truth @ fitted.components_.T).max(axis=1).min() > 0.99
    assert fitted.n_iter_ < fitted.max_iter
    assert_allclose(np.linalg.norm(fitted.components_, axis=1), 1)


@pytest.mark.parametrize("settings", [{}, {"batch_size": 2, "max_iter": 10_000, "tol": 0.01}])
def test_dead_atoms_are_replaced(X, settings):
    X[:, 4:] = 0
    init = np.eye(6)[[0, 0, 0, 4, 4, 5, 5, 5, 5]] * np.arange(9)[:, None]
    fitted = learner(init=init, **settings).fit(X)
    assert fitted.history_["replaced"].sum() >= 6
    assert fitted.transform(X).any(axis=0).all()
    assert init[0].sum() == 0 and init[8].sum() == 8


def test_replacing_an_atom_leaves_the_past_residuals_alone(X, rng):
    state, past = OnlineDictionary(Oblique(p=6, d=4).random(rng)), rng.standard_normal((300, 4))
    residuals = X - past @ state.atoms
    state.gram, state.target, state.seen = past.T @ past, past.T @ X, 300
    state.last_used[1:] = 300
    assert state._replace_dead(X, past, 0.1) == 1
    past[:, 0] = 0
    assert_allclose(state.target - state.gram @ state.atoms, past.T @ residuals)
    longest = residuals[np.linalg.norm(residuals, axis=1).argmax()]
    assert_allclose(state.atoms[0], longest / np.linalg.norm(longest))


def test_transform_score_and_model_use_the_fitted_weight(X):
    fitted = learner(weight=0.3).fit(X).set_params(weight=5)
    many = np.tile(X, (8, 1))
    codes = lasso(many, fitted.components_, 0.3)
    assert_array_equal(fitted.transform(many), codes.values)
    assert fitted.score(many) == pytest.approx(-codes.cost.mean())
    assert fitted.model(radius=2) == Dictionary(6, 9, L1(0.3), 2)
    with pytest.raises(NotFittedError):
        learner().model()


def test_threads_and_scale_leave_the_atoms_alone(X):
    atoms = learner(batch_size=300).fit(X).components_
    assert_array_equal(learner(batch_size=300, n_jobs=3).fit(X).components_, atoms)
    for scale in (1e-8, 1e8):
        scaled = learner(batch_size=300, weight=0.1 * scale).fit(scale * X)
        assert_allclose(scaled.components_, atoms, atol=1e-9)


def test_a_stream_survives_pickling_and_an_interruption(X):
    def interrupt(iteration, w):
        raise KeyboardInterrupt

    stream = pickle.loads(pickle.dumps(learner().partial_fit(X[:100])))
    with pytest.raises(KeyboardInterrupt):
        stream.set_params(callback=interrupt).partial_fit(X[100:])
    stream.set_params(callback=None).partial_fit(X[100:])
    assert_array_equal(
        stream.components_, learner().partial_fit(X[:100]).partial_fit(X[100:]).components_
    )
    with pytest.raises(ValueError, match="n_components=4"):
        stream.set_params(n_components=4).partial_fit(X)


def test_the_callback_sees_each_iteration(X, capsys):
    seen = {}
    fitted = learner(callback=seen.__setitem__, verbose=True).fit(X).partial_fit(X)
    assert [*seen] == [*range(1, 12 + 6 + 1)] and len(fitted.history_["replaced"]) == 18
    assert_array_equal(seen[18], fitted.components_)
    assert not np.allclose(seen[17], seen[18]) and "12/12" in capsys.readouterr().err


def test_more_atoms_than_signals(X):
    assert_allclose(np.linalg.norm(learner().fit(X[:2]).components_, axis=1), np.ones(9))


@pytest.mark.parametrize(
    ("settings", "scale", "message"),
    [({"tol": 1e-3}, 1, "not seen to settle"), ({}, 255, "hardly move"), ({}, 0, "Every code")],
)
def test_an_unfinished_fit_warns(X, settings, scale, message):
    with pytest.warns(ConvergenceWarning, match=message):
        learner(**settings).fit(scale * X)
    if not settings:
        with pytest.warns(ConvergenceWarning, match=message):
            learner().partial_fit(scale * X)


def test_it_goes_on_when_the_codes_save_little(rng):
    truth = Oblique(p=32, d=32).random(rng)
    X = (rng.uniform(size=(4000, 32)).argsort(axis=1) < 3) * rng.choice([-1, 1], (4000, 32)) @ truth
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    stopped = DictionaryLearner(weight=0.6, random_state=0).fit(X)
    longer = DictionaryLearner(weight=0.6, random_state=0, tol=0, max_iter=1000).fit(X)
    assert 0.5 + stopped.score(X) > 0.95 * (0.5 + longer.score(X))


@pytest.mark.parametrize("make", [DictionaryLearner, AnalysisOperatorLearner])
def test_a_failed_fit_leaves_a_learner_as_it_was(X, make):
    fitted = make(max_iter=3, tol=0).fit(X)
    before = fitted.transform(X)
    with pytest.raises(ValueError, match="masked"):
        fitted.fit(np.ma.masked_greater(X, 0.9))
    with pytest.raises(ValueError, match="init"):
        fitted.set_params(init=np.eye(2)).fit(X[:, :4])
    assert_array_equal(fitted.transform(X), before)


@pytest.mark.parametrize("method", ["fit", "score"])
def test_working_memory_does_not_grow_with_n(method, rng, peak_memory):
    X = rng.standard_normal((400_000, 6), dtype=np.float32)
    call = getattr(learner().fit(X), method)
    assert peak_memory(call, X) < peak_memory(call, X[:20_000]) + 10_000


@pytest.mark.parametrize(
    "setting",
    [{"n_components": 0}, {"weight": 0}, {"batch_size": 0}, {"max_iter": 0}, {"tol": -1}]
    + [{"n_jobs": 0}, {"callback": 3}, {"random_state": "x"}, {"init": np.ones((8, 6))}],
)
def test_refusals(X, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        learner(**setting).fit(X)


def test_non_negative_codes_find_the_signs_of_the_atoms(rng):
    truth = Oblique(p=12, d=5).random(rng)
    X = (rng.uniform(0.5, 1, (3000, 5)) * (rng.uniform(size=(3000, 5)) < 0.25)) @ truth
    learner = DictionaryLearner(10, weight=0.1, positive=True, random_state=0).fit(X)
    assert (truth @ learner.components_.T).max(axis=1).min() > 0.99
    assert learner.transform(-X).min() == 0 and learner.score(-X) < 1.5 * learner.score(X)

    # What was fitted stays, whatever the parameters say afterwards.
    model = learner.set_params(positive=False).model()
    assert model.penalty == NonNegativeL1(0.1) and not model.even_in_rows
    assert learner.score(-X) == pytest.approx(-model.losses(learner.components_, -X).mean())


def test_inverse_transform_gives_the_fit_whose_error_is_in_the_score(rng):
    X = Oblique(p=6, d=2500).random(rng)
    learner = DictionaryLearner(9, max_iter=5, tol=0, random_state=0).fit(X)
    codes = learner.transform(X)
    errors = ((X - learner.inverse_transform(codes)) ** 2).sum(axis=1) / 2
    assert -learner.score(X) == pytest.approx(np.mean(errors + 0.1 * np.abs(codes).sum(axis=1)))
