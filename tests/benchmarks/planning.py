"""How near does measure.plan come to the measured sample size? It prints a Markdown table.

The target gap is the one that a learner really has at a known size. That is measured here by plain
swaps on fresh signals, which share no row with any pilot.
"""

import warnings

import numpy as np
from matplotlib import cbook
from skimage import data
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.decomposition import TruncatedSVD

from sclib.datasets import image_patches
from sclib.estimators import AnalysisOperatorLearner, DictionaryLearner
from sclib.measure import plan
from sclib.models import PCA

PILOT = 4000
SIZES = (16_000, 64_000)
# Each learner, the swaps that measure its gap at one size, and the pilots for that size.
LEARNERS = {
    "PCA": (TruncatedSVD(5, algorithm="arpack"), 100, 10),
    "Dictionary": (DictionaryLearner(32), 24, 5),
    "Operator": (AnalysisOperatorLearner([(32, 25)], max_iter=1500, tol=0), 24, 5),
}


def laws():
    """Each is some arrays, and the size of a patch of 25 entries."""
    photos = ["astronaut", "brick", "grass", "gravel", "coffee", "chelsea"]
    membrane = np.fromfile(cbook.get_sample_data("membrane.dat", asfileobj=False), np.float32)
    return {
        "photos": ([getattr(data, name)() for name in photos], 5),
        "digits": (list(load_digits().images), 5),
        "terrain": ([cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"]], 5),
        "membrane": ([membrane], (25,)),
    }


def loss(fitted, X, y=None):
    model = PCA(25, 5) if isinstance(fitted, TruncatedSVD) else fitted.model()
    return model.losses(fitted.components_, X)


def measured_gaps(learner, law, n, swaps, rng):
    gaps = []
    for _ in range(swaps):
        halves = np.split(image_patches(*law, 2 * n, rng), 2)
        fits = [
            clone(learner).set_params(random_state=rng.integers(2**31)).fit(half) for half in halves
        ]
        means = np.array([[loss(fit, half).mean() for half in halves] for fit in fits])
        gaps.append((means[0, 1] + means[1, 0] - means.trace()) / 2)
    return np.array(gaps)


def main():
    rng = np.random.default_rng(0)
    # The membrane has few windows, so they repeat. Here the finite law is itself the target.
    warnings.filterwarnings("ignore", ".*repeat a training row|Filters")
    columns = ["Model", "Data", "Cases", "Estimate over truth", "Within 2", "Covered", "High/low"]
    print("|", " | ".join([*columns, "Warned", "Error of the truth"]), "|\n" + "|---" * 9 + "|")
    for model, (learner, swaps, pilots) in LEARNERS.items():
        for name, law in laws().items():
            cases = []
            errors = []
            for n in SIZES:
                gaps = measured_gaps(learner, law, n, swaps, rng)
                errors.append(gaps.std(ddof=1) / np.sqrt(swaps) / gaps.mean())
                for _ in range(pilots):
                    pilot = image_patches(*law, PILOT, rng)
                    with warnings.catch_warnings(record=True) as caught:
                        found = plan(learner, pilot, gaps.mean(), rng, loss=loss)
                    warned = any("1/n" in str(one.message) for one in caught)
                    cases.append([found.low / n, found.n / n, found.high / n, warned])
            low, ratio, high, warned = np.transpose(cases)
            print(
                f"| {model} | {name} | {len(cases)} | {ratio.min():.2f} to {ratio.max():.2f} "
                f"| {np.sum(abs(np.log2(ratio)) <= 1)} | {np.sum((low <= 1) & (high >= 1))} "
                f"| {np.median(high / low):.1f} | {warned.sum():.0f} | {max(errors):.0%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
