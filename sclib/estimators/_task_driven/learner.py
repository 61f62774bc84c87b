"""Learning a dictionary for the sake of what its codes predict."""

import math
import warnings
from collections.abc import Callable
from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from ... import _validate as check
from ..._arrays import Array, blocks
from ..._scalars import Seed
from ..._threads import one_blas_thread
from ..._warnings import warn_user
from ...coding import lasso
from ...models import Supervised
from ...penalties import ElasticNet
from .._learner import Learner, typical_length
from .holding_out import ridge_if_better
from .labels import Labels
from .training import Training

_UNIT_WEIGHT = 0.1  # suits signals of length one


class TaskDrivenRegressor(MultiOutputMixin, RegressorMixin, Learner):
    """Predict labels from elastic-net codes, and learn the atoms for that purpose.

    The code a of a signal minimises ``|x - a @ D|^2 / 2 + weight * |a|_1 + ridge * |a|_2^2``, and
    the prediction is ``scale_ * (a @ decoder_.T) + intercept_``. Each iteration lowers the squared
    error on a mini-batch by one step of Adam in all of these together, with the gradient carried
    through the code (chapter 14). The cost is not convex, so the result depends on the start.

    Only the number of atoms restrains this fit, so on a few hundred noisy samples it can do far
    worse than a linear model. So by default, a second fit and ridge regression are made on four
    fifths of the sample, and the rest (at most 2,048 signals) is held out. The first fit is kept
    only if both fits trail ridge's R^2 there by at most 0.02, after one standard error is counted
    against them. Otherwise the learner *becomes* ridge regression, on up to max(2,048, 50 p)
    signals: ``weight_`` is then nearly 0, which makes the codes dense and linear in the signal.

    Parameters
    ----------
    n_components : int, optional
        The number of atoms. None takes it from ``init``, or else is the length of a signal.
    weight : float, optional
        Above 0. None chooses 0.1 times the signals' typical length, rounded to a power of 4. It
        also turns on the comparison with ridge regression, if there are at least ten signals and
        ``tol`` is above 0. If ``scale``, ``intercept`` or ``init`` is given, None means 0.1, and
        there is no comparison.
    ridge : float
        Above 0. A larger one gives steadier and denser codes, and smaller bounds.
    scale, intercept : number or (q,) array, optional
        None learns them. The bounds of ``model`` hold only if both are fixed here, to values
        chosen before the sample was seen. A decoder row cannot lengthen a code, so the scale
        should be a few times the size of the labels over the length of the signals.
    step_size : float
        The angle, in radians, by which a row may turn at first; at most 1. It falls like
        1 / sqrt(iteration).
    init : (d, p) array, or a list of that and a (q, d) decoder, optional
        The start, which is copied and normalised. None takes the atoms from 32 mini-batches of
        unsupervised learning, which ``max_iter`` does not count. A missing decoder comes from
        ridge regression. If the scale is learned, a given row may change its sign.
    batch_size : int
        Signals in each mini-batch, drawn without replacement; all of them if there are fewer.
    max_iter : int
        The most mini-batches to use. Reaching it warns, unless ``tol`` is 0.
    tol : float
        ``fit`` scores 2,048 fixed training signals after 32 iterations, and again each time the
        iterations have doubled. It stops when their error has fallen by less than this fraction
        of their labels' variance, but not before 512 iterations while it exceeds half of that
        variance. The earliest stop is at 64, and 0 never stops.
    n_jobs : int, optional
        Threads for coding: None is one, and -1 all cores. The result does not depend on it.
    random_state : int, Generator or RandomState, optional
    verbose : bool
        Show a progress bar on standard error.
    callback : callable, optional
        Called as ``callback(iteration, [atoms, decoder])`` after iterations 1, 2, ..., with copies.

    Attributes
    ----------
    components_ : (d, p) array
        One unit atom in each row.
    decoder_ : (q, d) array
        One unit row for each output. A vector y is one output, and gets a vector of predictions.
    scale_, intercept_ : (q,) arrays
    weight_ : float
        The weight of the codes.
    n_iter_ : int
    history_ : dict of (n_iter_,) arrays
        "cost", the mean of ``|y - prediction|^2`` on the batch before its update, and "replaced",
        the number of unused atoms replaced. They are looked for at the start and at each scoring.
        Like the callback, it follows the first fit, even if ridge regression then takes its place.

    Examples
    --------
    >>> from sclib.estimators import TaskDrivenRegressor
    >>> from sclib.manifolds import Oblique
    >>> X = Oblique(p=3, d=1000).random(rng=0)  # signals from the sphere
    >>> y = 2 * X[:, 0] + 5
    >>> learner = TaskDrivenRegressor(6, random_state=0).fit(X, y)
    >>> learner.predict([[1, 0, 0], [-1, 0, 0]]).round()
    array([7., 3.])
    >>> learner.score(X, y) > 0.95
    True
    """

    _longest_label: float | None = 0.0  # in the model's units; None if those were learned

    def __init__(
        self,
        n_components: int | None = None,
        *,
        weight: float | None = None,
        ridge: float = 0.01,
        scale: ArrayLike | None = None,
        intercept: ArrayLike | None = None,
        step_size: float = 0.1,
        init: Any = None,
        batch_size: int = 256,
        max_iter: int = 4096,
        tol: float = 0.02,
        n_jobs: int | None = None,
        random_state: Seed = None,
        verbose: bool = False,
        callback: Callable[[int, list[Array]], object] | None = None,
    ) -> None:
        self.n_components = n_components
        self.weight = weight
        self.ridge = ridge
        self.scale = scale
        self.intercept = intercept
        self.step_size = step_size
        self.init = init
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose
        self.callback = callback

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn afresh from the rows of X and their labels y, of shape (n,) or (n, q)."""
        signals, longest = self._signals(X)
        labels = Labels(y, len(signals), self.scale, self.intercept)
        rng = check.generator("random_state", self.random_state)
        training = self._training(signals, labels)
        linear = None
        with one_blas_thread():
            with self._reporting(training.max_iter, deepcopy) as report:
                run = training.run(signals, labels.take, rng, report)
            if self._chooses_weight() and training.tol > 0:
                linear = ridge_if_better(training, run.state, signals, rng)
        state = linear or run.state

        self._record_features(X, longest)
        self.weight_ = state.weight
        self._ridge = state.ridge
        self._flat = labels.flat
        self.components_ = state.atoms
        self.decoder_ = state.decoder
        self.scale_, self.intercept_ = labels.restore(state.scale, state.intercept)
        self._longest_label = labels.longest_in_fixed_units()
        self.history_ = run.history
        self.n_iter_ = len(run.history["cost"])
        if not (run.started_with_codes or linear):
            message = (
                "Nearly every code was zero at the start, so there was little to learn from: "
                f"lower weight={state.weight:g}, or scale the signals up."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        elif self.tol > 0 and not run.settled:
            self._warn_unsettled()
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Return the exact (n, d) codes of the rows of X, under the penalty that was fitted."""
        return self._codes(self._like_training_data(X))

    def predict(self, X: ArrayLike) -> Array:
        """Return the predicted labels: (n, q), or (n,) if y was a vector."""
        predictions = self._predictions(self._like_training_data(X))
        return predictions[:, 0] if self._flat else predictions

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return R^2 of the predictions, averaged over the outputs, as scikit-learn does."""
        predictions = self.predict(X)
        n = len(predictions)
        q = len(self.decoder_)
        labels = check.matrix("y", check.labels("y", y, n, q))
        weights = check.sample_weights("sample_weight", sample_weight, n)
        return float(r2_score(labels, predictions, sample_weight=weights))

    def model(self, radius: float = 1.0, label_radius: float = 1.0) -> Supervised:
        """Return the model that was fitted. Its parameter is ``[components_, decoder_]``.

        Its labels are ``(y - intercept_) / scale_``, and ``label_radius`` bounds their length. If
        the scale or the intercept was learned, these labels depend on the whole sample, and the
        model's bounds do not apply to it. It warns then, and if the training data left a radius.
        """
        check_is_fitted(self, "components_")
        model = self._describe(radius, label_radius)
        self._warn_if_refuted(model.radius)
        if self._longest_label is None:
            warn_user(
                "The scale or the intercept was learned, so the model's bounds do not apply to the "
                "training sample: fix both beforehand, or use certify.risk on held-out data."
            )
        else:
            longest = self._longest_label
            check.warn_beyond("A training label", longest, "label_radius", model.label_radius)
        return model

    def _describe(self, radius: float, label_radius: float) -> Supervised:
        d, p = self.components_.shape
        penalty = ElasticNet(self.weight_, self._ridge)
        return Supervised(p, d, len(self.decoder_), penalty, label_radius, radius)

    def _predictions(self, signals: Array) -> Array:
        with one_blas_thread():
            outputs = [self._codes(block) @ self.decoder_.T for _, block in blocks(signals)]
        return self.scale_ * np.concatenate(outputs) + self.intercept_

    def _losses(self, signals: Array, y: ArrayLike | None) -> Array:
        labels = check.labels("y", y, len(signals), len(self.decoder_))
        return ((self._predictions(signals) - labels) ** 2).sum(axis=1)

    def _loss_range(self, radius: float, label_radius: float) -> float:
        """A row of the decoder has length one, so its output is at most the code's length."""
        longest_code = float(self._describe(radius, label_radius)._longest_code())
        reach = np.linalg.norm(self.intercept_) + np.linalg.norm(self.scale_) * longest_code
        return float(label_radius + reach) ** 2

    def _loss_in_words(self) -> str:
        return "the squared error of a prediction"

    def _stored_state(self) -> dict[str, Any]:
        return super()._stored_state() | {
            "weight": self.weight_,
            "ridge": self._ridge,
            "decoder": self.decoder_,
            "scale": self.scale_,
            "intercept": self.intercept_,
            "labels_are_a_vector": self._flat,
            "longest_label": self._longest_label,
        }

    def _restore_state(self, stored: dict[str, Any]) -> None:
        super()._restore_state(stored)
        self.weight_ = check.positive("weight", stored["weight"])
        self._ridge = check.positive("ridge", stored["ridge"])
        self.decoder_ = check.matrix("decoder", stored["decoder"], (None, len(self.components_)))
        self.scale_ = check.array("scale", stored["scale"]).reshape(len(self.decoder_))
        self.intercept_ = check.array("intercept", stored["intercept"]).reshape(len(self.decoder_))
        self._flat = check.flag("labels_are_a_vector", stored["labels_are_a_vector"])
        self._longest_label = stored["longest_label"]

    def _codes(self, signals: Array) -> Array:
        codes = lasso(
            signals, self.components_, self.weight_, ridge=self._ridge, n_jobs=self.n_jobs
        )
        return codes.values

    def _training(self, signals: Array, labels: Labels) -> Training:
        step_size = check.positive("step_size", self.step_size)
        if step_size > 1:
            raise check.refuse("step_size", self.step_size, "pass an angle of at most 1 radian")
        weight = _UNIT_WEIGHT if self.weight is None else check.positive("weight", self.weight)
        if self._chooses_weight() and (length := typical_length(signals)):
            weight *= 4.0 ** round(math.log(length, 4))
        return Training(
            labels=labels,
            n_components=self.n_components,
            init=self.init,
            weight=weight,
            ridge=check.positive("ridge", self.ridge),
            step_size=step_size,
            batch_size=check.count("batch_size", self.batch_size),
            max_iter=check.count("max_iter", self.max_iter),
            tol=check.nonnegative("tol", self.tol),
            n_jobs=self.n_jobs,
        )

    def _chooses_weight(self) -> bool:
        """A start is made for one weight, and the bounds for fixed labels need a fixed one."""
        return all(one is None for one in (self.weight, self.init, self.scale, self.intercept))
