import numpy as np
import pytest
from scipy import stats

from sclib.estimators import AnalysisOperatorLearner, DictionaryLearner, TaskDrivenRegressor
from sclib.manifolds import Oblique
from sclib.measure import learning_curve

SHORT = {"max_iter": 40, "tol": 0}


def spied_on(learner_class, fits):
    class Spy(learner_class):
        def fit(self, X, y=None):
            fits.append((self, X))
            return super().fit(X, y)

    return Spy


@pytest.mark.parametrize(
    ("learner_class", "size", "label_shape"),
    [
        (DictionaryLearner, 6, None),
        (AnalysisOperatorLearner, [(3, 2), (3, 2)], None),
        (TaskDrivenRegressor, 6, (90,)),
        (TaskDrivenRegressor, 6, (90, 3)),
    ],
)
def test_the_losses_are_the_models_on_disjoint_rows(learner_class, size, label_shape, rng):
    X, fits = Oblique(4, 90).random(rng), []
    y = None if label_shape is None else rng.standard_normal(label_shape)
    fixed = {} if y is None else {"scale": 1, "intercept": 0}
    learner = spied_on(learner_class, fits)(size, **SHORT, **fixed)
    curve = learning_curve(learner, X, [50, 20], rng, y=y, repeats=3)
    assert curve.train.shape == (2, 3) and curve.sizes.tolist() == [50, 20]
    assert not hasattr(learner, "components_")
    assert len({fitted.random_state for fitted, _ in fits}) == 6
    assert len({sample.tobytes() for _, sample in fits}) == 6
    for repeat, row in np.ndindex(3, 2):
        (fitted, sample), (_, largest) = fits[2 * repeat + row], fits[2 * repeat]
        used, kept_back = np.isin(X[:, 0], sample[:, 0]), ~np.isin(X[:, 0], largest[:, 0])
        assert used.sum() == curve.sizes[row] and not np.any(used & kept_back)
        if y is None:
            losses = fitted.model().losses(getattr(fitted, "factors_", fitted.components_), X)
        else:
            losses = fitted.model(label_radius=9).losses(
                [fitted.components_, fitted.decoder_], X, y=y
            )
        assert curve.train[row, repeat] == pytest.approx(losses[used].mean())
        assert curve.held_out[row, repeat] == pytest.approx(losses[kept_back].mean())


def test_the_gap_closes_and_a_seed_repeats_it(rng):
    X, learner = Oblique(8, 3000).random(rng), DictionaryLearner(12, **SHORT)
    curve, again = (learning_curve(learner, X, [20, 1000], 7) for _ in range(2))
    assert np.array_equal(curve.held_out, again.held_out)
    low, high = curve.interval("gap")
    assert low[0] > 5 * high[1] > 0
    spread = stats.sem(curve.train, axis=1)
    assert np.allclose(
        curve.interval("train"), stats.t.interval(0.95, 4, curve.train.mean(axis=1), spread)
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sizes": [5, 30]}, "left to hold out"),
        ({"sizes": [0.5]}, "whole number"),
        ({"sizes": 5}, "a list"),
        ({"sizes": []}, r"sizes=\[\]"),
        ({"repeats": 0}, "repeats=0"),
        ({"repeats": 1}, "at least 2"),
        ({"y": np.ones(30)}, "unsupervised"),
        ({"estimator": TaskDrivenRegressor()}, "is supervised"),
        ({"estimator": TaskDrivenRegressor(), "y": np.ones(29)}, "y has shape"),
        ({"estimator": DictionaryLearner}, "estimator="),
        ({"X": np.full((30, 3), np.nan)}, "NaN"),
    ],
)
def test_refusals(change, message, rng):
    usual = {"estimator": DictionaryLearner(**SHORT), "X": Oblique(3, 30).random(rng), "sizes": [9]}
    with pytest.raises(ValueError, match=message):
        learning_curve(**usual | change, rng=rng).interval()
