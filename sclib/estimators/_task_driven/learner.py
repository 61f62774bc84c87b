"""Learning a dictionary for the sake of what its codes predict."""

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
from ..._arrays import Array, blocks, depth
from ..._scalars import Seed
from ..._threads import one_blas_thread
from ..._warnings import warn_user
from ...coding import lasso
from ...models import Supervised
from ...penalties import ElasticNet
from .._dictionary.atoms import draw, draw_rows, starting_atoms
from .._dictionary.online import OnlineDictionary
from .._learner import PROBE_SIZE, Learner
from .labels import Labels
from .predictor import Predictor

_UNSUPERVISED_BATCHES = 32
_FIRST_CHECK = 32
_LONGEST_PLATEAU = 512  # iterations that a fit may need to find its first useful atom
_FEW_CODES = 0.1  # as a share of the signals that are not zero
_STEADY_STEPS = 8  # before the angle starts to fall in earnest


class TaskDrivenRegressor(MultiOutputMixin, RegressorMixin, Learner):
    """Predict labels from elastic-net codes, and learn the atoms for that purpose.

    The code a of a signal minimises ``|x - a @ D|^2 / 2 + weight * |a|_1 + ridge * |a|_2^2``, and
    the prediction is ``scale_ * (a @ decoder_.T) + intercept_``. Each iteration lowers the squared
    error on a mini-batch by one step of Adam in all of these together, with the gradient carried
    through the code (chapter 14). The cost is not convex, so the result depends on the start. Only
    the number of atoms restrains the fit, so on a few hundred noisy samples it can do far worse
    than a linear model: choose ``n_components`` by cross-validation.

    Parameters
    ----------
    n_components : int, optional
        The number of atoms. None takes it from ``init``, or else is the length of a signal.
    weight : float
        Above 0. The default suits signals of length about one. Scale it with the signals.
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
    n_iter_ : int
    history_ : dict of (n_iter_,) arrays
        "cost", the mean of ``|y - prediction|^2`` on the batch before its update, and "replaced",
        the number of unused atoms replaced. They are looked for at the start and at each scoring.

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
        weight: float = 0.1,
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
        with one_blas_thread():
            state, history, settled, has_active_codes = self._learn(signals, labels, rng)

        self._record_features(X, longest)
        self._weight = state.weight
        self._ridge = state.ridge
        self._flat = labels.flat
        self.components_ = state.atoms
        self.decoder_ = state.decoder
        self.scale_, self.intercept_ = labels.restore(state.scale, state.intercept)
        self._longest_label = labels.longest_in_fixed_units()
        self.history_ = history
        self.n_iter_ = len(history["cost"])
        if not has_active_codes:
            message = (
                "Nearly every code was zero at the start, so there was little to learn from: "
                f"lower weight={state.weight:g}, or scale the signals up."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        elif self.tol > 0 and not settled:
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
        penalty = ElasticNet(self._weight, self._ridge)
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
            "weight": self._weight,
            "ridge": self._ridge,
            "decoder": self.decoder_,
            "scale": self.scale_,
            "intercept": self.intercept_,
            "labels_are_a_vector": self._flat,
            "longest_label": self._longest_label,
        }

    def _restore_state(self, stored: dict[str, Any]) -> None:
        super()._restore_state(stored)
        self._weight = check.positive("weight", stored["weight"])
        self._ridge = check.positive("ridge", stored["ridge"])
        self.decoder_ = check.matrix("decoder", stored["decoder"], (None, len(self.components_)))
        self.scale_ = check.array("scale", stored["scale"]).reshape(len(self.decoder_))
        self.intercept_ = check.array("intercept", stored["intercept"]).reshape(len(self.decoder_))
        self._flat = check.flag("labels_are_a_vector", stored["labels_are_a_vector"])
        self._longest_label = stored["longest_label"]

    def _codes(self, signals: Array) -> Array:
        codes = lasso(
            signals, self.components_, self._weight, ridge=self._ridge, n_jobs=self.n_jobs
        )
        return codes.values

    def _start(
        self, signals: Array, size: int, q: int, weight: float, rng: np.random.Generator
    ) -> tuple[Array, Array | None]:
        """Return the first atoms, and the decoder if ``init`` has one."""
        has_decoder = depth(self.init) == 3 and len(self.init) == 2
        first, decoder = self.init if has_decoder else (self.init, None)
        atoms = starting_atoms(first, self.n_components, signals, size, rng)
        if self.init is None:
            online = OnlineDictionary(atoms)
            for _ in range(_UNSUPERVISED_BATCHES):
                online.update(draw(signals, size, rng), weight, self.n_jobs)
            return online.atoms, None
        if decoder is not None:
            rows = np.atleast_2d(check.array("init[1]", decoder))
            decoder = check.matrix("init[1]", rows, (q, len(atoms)))
        return atoms, decoder

    def _learn(
        self, signals: Array, labels: Labels, rng: np.random.Generator
    ) -> tuple[Predictor, dict[str, Array], bool, bool]:
        """Return the last state, the history, if the error settled, and if the start had codes."""
        weight = check.positive("weight", self.weight)
        ridge = check.positive("ridge", self.ridge)
        max_iter = check.count("max_iter", self.max_iter)
        tol = check.nonnegative("tol", self.tol)
        batch_size = check.count("batch_size", self.batch_size)
        step_size = check.positive("step_size", self.step_size)
        if step_size > 1:
            raise check.refuse("step_size", self.step_size, "pass an angle of at most 1 radian")

        def draw_labelled(size: int) -> tuple[Array, Array]:
            rows = draw_rows(len(signals), size, rng)
            return check.matrix("X", signals[rows]), labels.take(rows)

        atoms, decoder = self._start(signals, batch_size, len(labels.spreads), weight, rng)
        state = Predictor(atoms, labels, weight, ridge, self.n_jobs)
        probe = draw_labelled(PROBE_SIZE)
        replaced = state.replace_dead(probe[0])
        state.start_decoder(*probe, decoder)
        has_active_codes = (
            state.codes(probe[0]).any(axis=1).sum() > _FEW_CODES * probe[0].any(axis=1).sum()
        )
        variance = probe[1].var(axis=0).sum() if labels.spreads.any() else 1
        log = []
        next_check = _FIRST_CHECK
        before = np.inf
        settled = False
        with self._reporting(max_iter, deepcopy) as report:
            for done in range(1, max_iter + 1):
                angle = step_size / np.sqrt(1 + done / _STEADY_STEPS)
                log.append((state.update(*draw_labelled(batch_size), angle), replaced))
                replaced = 0
                report(done, [state.atoms, state.decoder])
                if done == next_check:
                    cost = state.cost(*probe)
                    off_the_plateau = cost <= variance / 2 or done >= _LONGEST_PLATEAU
                    if settled := tol > 0 and off_the_plateau and before - cost <= tol * variance:
                        break
                    next_check = 2 * done
                    before = cost
                    if next_check <= max_iter:  # a new atom needs time to find its use
                        replaced = state.replace_dead(probe[0])
        costs, counts = map(np.array, zip(*log, strict=True))
        return (
            state,
            {"cost": costs * labels.unit**2, "replaced": counts},
            settled,
            has_active_codes,
        )
