"""Print how the default learners do on hidden operators, photographs and tables."""

import warnings

import numpy as np
from joblib import Parallel, delayed
from photos import photos
from sklearn import datasets
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import ShuffleSplit, cross_val_score

from sclib.datasets import cosparse_signals, image_patches
from sclib.estimators import AnalysisOperatorLearner, TaskDrivenRegressor
from sclib.manifolds import Oblique
from sclib.recovery import train_truth

FOUND = np.cos(np.radians(25))


def lost_filters(size, rng):
    truth = train_truth("separable", photos(), size, rng)
    X = np.float32(cosparse_signals(truth, 200_000, round(15 / 49 * size**2), 0.05, rng))
    learned = AnalysisOperatorLearner([truth.shape], random_state=rng).fit(X).components_
    return int((np.abs(truth @ learned.T).max(axis=1) < FOUND).sum())


def cosines(photo, rng):
    """The largest between two filters, and between a filter and the constant one."""
    X = np.float32(image_patches([photo], 7, 8000, rng))
    W = AnalysisOperatorLearner([(64, 49)], random_state=rng).fit(X).components_
    return np.abs(np.triu(W @ W.T, 1)).max(), np.abs(W.sum(axis=1)).max() / 7


def tables():
    wine = datasets.load_wine().data
    digits, shown = datasets.load_digits(return_X_y=True)
    yield "Diabetes", *datasets.load_diabetes(return_X_y=True)
    yield "Alcohol in wine", wine[:, 1:], wine[:, 0]
    yield "Breast cancer", *datasets.load_breast_cancer(return_X_y=True)
    yield "Digits", Oblique(64, len(digits)).normalise(digits), np.eye(10)[shown]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(2024)
    for size in (5, 7, 8, 11):
        lost = Parallel(2)(delayed(lost_filters)(size, own) for own in rng.spawn(10))
        print(f"Filters lost at {size}×{size}: {lost}", flush=True)
    found = [cosines(photo, rng) for photo in [*photos(), *datasets.load_sample_images().images]]
    print("Largest cosines on nine photographs:", np.max(found, axis=0).round(2))
    print("\n| Mean R² | sclib | Ridge |\n|---|---|---|")
    splits = ShuffleSplit(10, test_size=0.25, random_state=1)
    rivals = [TaskDrivenRegressor(random_state=0), RidgeCV(np.logspace(-4, 4, 17))]
    for name, X, y in tables():
        scores = (cross_val_score(one, X, y, cv=splits, n_jobs=2).mean() for one in rivals)
        print("| {} | {:.2f} | {:.2f} |".format(name, *scores), flush=True)
