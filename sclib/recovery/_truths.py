"""The operators that the experiments hide in their data."""

import math
from collections.abc import Iterable
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate as check
from .._arrays import Array
from .._scalars import Seed
from ..datasets import image_patches
from ._quiet_learner import QuietLearner

KINDS = ("separable", "unstructured")


def train_truth(kind: str, images: Iterable[ArrayLike], size: int = 7, rng: Seed = None) -> Array:
    """Learn ``(size + 1)**2`` filters from 50,000 patches of the images, by the thesis's algorithm.

    ``kind`` is "separable" or "unstructured". The result has one unit filter in each row.
    The patches have no mean, so one filter is usually constant, and an unstructured truth may have
    that one twice.

    ``images`` and ``size`` are as for :func:`~sclib.datasets.image_patches`, with square patches.

    Examples
    --------
    >>> import numpy as np
    >>> from sclib.recovery import train_truth
    >>> image = np.random.default_rng(0).random((32, 32))
    >>> truth = train_truth("separable", [image], size=2, rng=0)
    >>> truth.shape, np.allclose(np.linalg.norm(truth, axis=1), 1)
    ((9, 4), True)
    """
    size = check.count("size", size, minimum=2)
    generator = check.generator("rng", rng)
    if check.one_of("kind", kind, KINDS) == "separable":
        learner = QuietLearner([(size + 1, size)] * 2, step_size=0.003, max_iter=3000)
    else:
        weight = 500 * size**2 * math.log(size) / (49 * math.log(7))  # the same pull on a row
        shapes = [((size + 1) ** 2, size**2)]
        learner = QuietLearner(shapes, rank_weight=weight, step_size=0.01, max_iter=4000)
    learner.set_params(solver="averaged_armijo", tol=0, random_state=generator)
    return learner.fit(image_patches(images, size, 50_000, generator)).components_


def shipped_truth(kind: str) -> Array:
    """Return the (64, 49) operator, "separable" or "unstructured", that the book recovers.

    Each is ``train_truth(kind, photos, 7, rng=0)`` for scikit-image's camera, astronaut, brick,
    grass, gravel, coffee and chelsea. They are stored because training amplifies round-off, so
    that another CPU would arrive at another operator.

    Examples
    --------
    A Kronecker product, rearranged by factor, has rank one:

    >>> import numpy as np
    >>> from sclib.recovery import shipped_truth
    >>> by_factor = shipped_truth("separable").reshape(8, 8, 7, 7).swapaxes(1, 2)
    >>> int(np.linalg.matrix_rank(by_factor.reshape(56, 56), tol=1e-5))
    1
    """
    path = files(__package__) / "truths" / f"{check.one_of('kind', kind, KINDS)}.npy"
    with path.open("rb") as stream:
        return np.load(stream)
