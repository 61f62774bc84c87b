"""The default regressor keeps its sparse codes only where they predict as well as ridge."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.utils import shuffle

from sclib.coding import lasso
from sclib.estimators import TaskDrivenRegressor, load, save
from sclib.estimators._task_driven.holding_out import Remainder
from sclib.manifolds import Oblique

WINE = datasets.load_wine().data
TABLES = {
    "diabetes": datasets.load_diabetes(return_X_y=True),
    "alcohol in wine": (WINE[:, 1:], WINE[:, 0]),
    "breast cancer": datasets.load_breast_cancer(return_X_y=True),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", TABLES)
def test_it_keeps_up_with_ridge_on_real_tables(name):
    X, y = shuffle(*TABLES[name], random_state=0)
    ridge = cross_val_score(RidgeCV(np.logspace(-4, 4, 17)), X, y, cv=3).mean()
    assert cross_val_score(TaskDrivenRegressor(random_state=0), X, y, cv=3).mean() > ridge - 0.05


def test_on_the_digits_it_keeps_the_fit_of_the_usual_weight():
    digits, shown = datasets.load_digits(return_X_y=True)
    digits = Oblique(64, len(digits)).normalise(digits)
    X, new, Y, truth = train_test_split(digits, np.eye(10)[shown], random_state=0)
    ours = TaskDrivenRegressor(random_state=0).fit(X, Y)
    assert ours.score(new, truth) > RidgeCV().fit(X, Y).score(new, truth) + 0.2
    explicit = TaskDrivenRegressor(weight=0.1, random_state=0).fit(X, Y)
    assert_array_equal(ours.components_, explicit.components_)


@pytest.mark.filterwarnings("ignore:The cost was not seen")
@pytest.mark.parametrize("d", [2, 5, 9])
def test_as_ridge_it_is_still_a_dictionary_and_a_decoder(rng, d, tmp_path):
    X = rng.standard_normal((200, 5)) + 3
    Y = X @ rng.standard_normal((5, 2)) + [10, -10]
    fitted = TaskDrivenRegressor(d, max_iter=1, random_state=0).fit(X, Y)
    assert fitted.weight_ < 1e-5
    assert_allclose(fitted.predict(X), Y, atol=1e-3)
    codes = lasso(X, fitted.components_, fitted.weight_, ridge=0.01).values
    assert_allclose(fitted.scale_ * (codes @ fitted.decoder_.T) + fitted.intercept_, Y, atol=1e-3)
    for rows in fitted.components_, fitted.decoder_:
        assert_allclose(np.linalg.norm(rows, axis=1), 1)
    save(fitted, tmp_path / "ridge.npz")
    assert_array_equal(load(tmp_path / "ridge.npz").predict(X), fitted.predict(X))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("setting", "weight"),
    [
        ({"weight": 0.3}, 0.3),
        ({"scale": 2}, 0.1),
        ({"intercept": 0}, 0.1),
        ({"init": np.eye(5)}, 0.1),
        ({"tol": 0}, 1.6),
    ],
)
def test_an_explicit_setting_is_never_overruled(rng, setting, weight):
    X = 20 * Oblique(5, 200).random(rng)
    assert TaskDrivenRegressor(max_iter=1, **setting).fit(X, X[:, 0]).weight_ == weight


@pytest.mark.filterwarnings("ignore:The cost was not seen")
def test_features_that_are_constant_or_on_very_different_scales(rng):
    X = rng.standard_normal((200, 4))
    y = X @ [1, 2, 3, 4]
    learner = TaskDrivenRegressor(max_iter=2, random_state=0)
    uneven = X * [1e6, 1e-3, 1e-3, 1e-3]
    assert learner.fit(uneven, y).score(uneven, y) > 0.99
    assert np.abs(learner.fit(0 * X + [0.1, 0.2, 0.3, 0.4], y).predict(X)).max() < np.abs(y).max()


def test_the_trial_never_sees_a_held_out_row(rng):
    rest = Remainder(np.arange(103)[:, None], rng)
    assert len(rest.held_out) == 20
    assert sorted([*rest[np.arange(len(rest))].ravel(), *rest.held_out]) == list(range(103))
