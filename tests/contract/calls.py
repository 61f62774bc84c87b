"""One valid call of every public function, with the kind of each of its arguments."""

import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from ledger.shipped import shipped_models
from matplotlib.figure import Figure
from sklearn.preprocessing import StandardScaler

from sclib import (
    bounds,
    certify,
    coding,
    datasets,
    manifolds,
    measure,
    optim,
    plots,
    recovery,
    restore,
)
from sclib.bounds import Bound, Lipschitz, LowerBound
from sclib.estimators import (
    AnalysisOperatorLearner,
    DictionaryLearner,
    TaskDrivenRegressor,
    load,
    save,
)
from sclib.manifolds import Balls, Cover, Entropy, NonNegativeOblique, Oblique, Product, Stiefel
from sclib.models import PCA, Analysis, Dictionary, Supervised, check_model
from sclib.penalties import (
    L1,
    ElasticNet,
    KSparse,
    LogSquare,
    LpPower,
    NonNegativeL1,
    coherence_penalty,
    rank_penalty,
)
from sclib.symbols import eps, n

from .kinds import (
    Data,
    Kind,
    chance,
    choice,
    count,
    flag,
    nonnegative,
    positive,
    real,
    seed,
    thing,
    threads,
    whole_numbers,
)

CALLS = []


class Call:
    """``run`` takes the arguments, and ends up in the public function or class ``target``."""

    def __init__(self, target, run=None, /, **arguments):
        self.run, self.arguments = run or target, arguments
        owner = getattr(target, "__self__", None)
        self.name = target.__qualname__
        if owner is not None and not isinstance(owner, type):
            self.name = f"{type(owner).__name__}.{target.__name__}"
        CALLS.append(self)

    def __call__(self, **changed):
        return self.run(**{name: kind.clean for name, kind in self.arguments.items()} | changed)


_rng = np.random.default_rng(0)
X, FRESH, Y = (_rng.integers(-3, 4, shape) for shape in [(9, 6), (90, 6), (9, 2)])
ATOMS, DECODER, Y_FRESH = (_rng.integers(-3, 4, shape) for shape in [(5, 6), (2, 5), (90, 2)])
FACTORS = [[[1, 2], [2, -1], [1, 1]], [[1, 0, 2], [0, 3, 1], [2, 1, 0], [1, -1, 1]]]
AXES, SHAPES = np.eye(6)[[4, 0, 2, 1, 5]] * [1, -1, 1, 1, -1, 1], [(3, 2), (4, 3)]
ANY_WIDTH, ANY_SHAPE = ["a column short"], ["a column short", "more axes"]
NONE = Kind(None, bad=([1, 2],))

# Bounds
slope, sphere = thing(Lipschitz(2, "row"), None), thing(Oblique(3, 4), None, Oblique)
Call(Lipschitz, constant=positive(0.5), norm=choice("row"))
for theorem in bounds.hc, bounds.hc_beta, bounds.hc_general:
    Call(theorem, b=positive(0.5), lipschitz=slope, manifold=sphere)
Call(bounds.gaussian_complexity, lipschitz=slope, manifold=sphere)
complexity = Kind(1 / n, bad=(-1 / n, np.nan, "1"))
Call(bounds.mr, b=positive(0.5), complexity=complexity, name=Kind("toy"))
switch = Kind(True, (np.bool_(True),), ("yes", 2))
for theorem in bounds.net, bounds.chain:
    Call(theorem, b=positive(0.5), lipschitz=slope, manifold=sphere, up_to_sign=switch)
toy = Bound("toy", {"all": 1 / n}, 1)
Call(bounds.best, lambda bounds, run=bounds.best: run(bounds), bounds=thing([toy], [], [toy, 1]))
Call(
    Bound,
    name=Kind("toy"),
    terms=thing({"all": 1 / n}),
    trivial=Kind(2, (np.int8(2), np.float32(2)), (0, np.nan, "1")),
    falls_from=count(3),
    side_conditions=Kind([n - 5]),
    grid=thing({eps: [1, 2]}, {"eps": [1]}, {n: [1]}, {eps: []}),
)
for key in "hc", "best":
    bound = Analysis(SHAPES).bounds()[key]
    for method in "__call__", "terms", "method":
        sizes = Data([[5, 20, 100]], takes=ANY_SHAPE)
        Call(getattr(Bound, method), getattr(bound, method), n=sizes, delta=chance())
    Call(Bound.sample_size, bound.sample_size, eta=positive(64.0), delta=chance())
huge = Kind(1e30, (10**30,), (0, 0.5, -1, np.inf, np.nan, None, [1, 2]))
Call(Bound.tuning, bound.tuning, n=huge, delta=chance())
lower = LowerBound(100 / n)
Call(LowerBound, expr=Kind(1 / n, bad=(0.5, "1 / n", None)))
Call(LowerBound.__call__, lower.__call__, n=Data([[5, 20, 100]], takes=ANY_SHAPE))
Call(LowerBound.sample_size, lower.sample_size, eta=positive(2.0))

# Coding and data
problem = {"X": Data(X), "D": Data(ATOMS, takes=ANY_WIDTH), "n_jobs": threads()}
for weight in 0.0, 1.0:
    Call(coding.lasso, **problem, weight=nonnegative(weight), ridge=nonnegative(0.25))
Call(coding.lasso, partial(coding.lasso, weight=0), **problem, positive=switch)
Call(
    coding.omp,
    **problem,
    n_nonzero=count(3),
    max_residual=nonnegative(2.0),
    rule=choice("residual"),
)
for coder in partial(coding.lasso, weight=1), partial(coding.omp, n_nonzero=3):
    Call(coder.func, partial(coder, X, ATOMS), mask=Data(X != 0, unit=True))
    Call(coder.func, partial(coder, D=ATOMS, mask=np.ones(6, bool)), X=Data(X))
images = Data([FRESH, np.reshape(X, (3, 6, 3))], several=True, takes=ANY_WIDTH)
Call(datasets.image_patches, images=images, size=count(2), n=count(100), rng=seed())
Call(
    datasets.image_patches,
    partial(datasets.image_patches, [FRESH, X], 2, 20, 0),
    balance=choice("image"),
    min_contrast=nonnegative(1.5),
    return_groups=switch,
)
Call(
    datasets.image_patches,
    partial(datasets.image_patches, [FRESH], n=9, rng=0),
    size=whole_numbers((2, 3)),
)
Call(
    datasets.cosparse_signals,
    operator=Data(ATOMS, takes=ANY_WIDTH),
    n=count(100),
    cosparsity=count(2, least=0),
    noise=nonnegative(0.25),
    rng=seed(),
)

# Manifolds
Call(Cover, C=positive(3.0), h=positive(2.0), norm=choice("row"), scale=positive(2.0))
Call(Entropy, constant=nonnegative(3.0), dimension=nonnegative(2.0), scale=positive(2.0))
Call(Entropy(3, 2).log_size, eps=positive(4.0))
Call(Cover(3, 2, "row").log_size, eps=real(0.5, 0, 2))
Call(Oblique, p=count(100), d=count(90))
Call(Balls, p=count(100), d=count(90), radius=positive(2.0))
Call(NonNegativeOblique, p=count(100), d=count(90))
Call(Stiefel, p=count(100), d=count(90))
Call(Product, factors=thing([Oblique(2, 3)], [], [Stiefel(3, 2)]))
for manifold, on, off in [
    (Oblique(6, 5), AXES, ATOMS),
    (Stiefel(6, 5), AXES, ATOMS),
    (Product([Oblique(6, 5)] * 2), [AXES, -AXES], [ATOMS, X[:5]]),
    (NonNegativeOblique(6, 5), abs(AXES), ATOMS),
    (Balls(6, 5), AXES, ATOMS),
]:
    several = isinstance(manifold, Product)
    in_float32 = not isinstance(manifold, NonNegativeOblique | Balls)
    point = Data(
        on, several=several, unit=not isinstance(manifold, Balls), keeps_float32=in_float32
    )
    Call(manifold.validate, w=Data(off, several=several))
    Call(manifold.contains, w=Data(on, several=several))
    Call(manifold.entropy, norm=choice("operator"), up_to_sign=switch)
    Call(
        manifold.maximise,
        function=thing(lambda w: (np.sum(w), np.ones(np.shape(w))), None),
        rng=seed(),
        restarts=count(1),
        project=thing(None),
        reinitialise=thing(None),
    )
    Call(manifold.random, rng=seed())
    Call(manifold.cover, norm=choice("operator"))
    Call(manifold.normalise, w=Data(off, several=several, keeps_float32=in_float32))
    Call(manifold.squared_length, vector=Data(off, several=several))
    Call(manifold.tangent, w=point, vector=Data(off, several=several))
    Call(manifold.geodesic, w=point, direction=Data(off, several=several), time=real(-0.25))
Call(
    manifolds.greedy_net,
    points=Data(FRESH, takes=ANY_WIDTH),
    eps=nonnegative(5.0),
    norm=choice("row"),
)

# Penalties
Call(L1, weight=positive(0.5))
Call(NonNegativeL1, weight=positive(0.5))
Call(ElasticNet, weight=positive(0.5), ridge=nonnegative(2.0))
Call(LpPower, weight=positive(0.5), p=positive(1.5), q=positive(2.0))
Call(KSparse, k=count(2), kappa=real(0.25, 0, 0.75))
PENALTIES = L1(1), NonNegativeL1(1), ElasticNet(1, 2), LpPower(1, 1.5, 2), KSparse(2, 0.125)
for penalty in PENALTIES:
    Call(penalty.__call__, codes=Data(X, takes=ANY_SHAPE))
    Call(penalty.g_bar, t=nonnegative(0.5), d=count(100))
    Call(penalty.best_codes, X=Data(X), D=Data(ATOMS, takes=ANY_WIDTH))
    Call(penalty.finds_best_codes, d=count(100))
    Call(penalty.sharp_lipschitz, radius=positive(2.0))
    Call(penalty.dictionaries, p=count(100), d=count(90))
Call(LogSquare, nu=positive(8.0))
Call(LogSquare(8).variance, s=nonnegative(0.25))
Call(rank_penalty, operator=Data([[1, 0], [0, 1], [-1, 0]], unit=True))
Call(coherence_penalty, operator=Data(AXES, unit=True))

# Models
sizes, radius = {"p": count(100), "d": count(90)}, positive(8.0)
Call(Dictionary, **sizes, penalty=thing(L1(1), L1), radius=radius)
plain = [
    model
    for model in shipped_models(6, 5, radius=8)
    if not isinstance(model, Analysis | Dictionary | Supervised)
]
for model in plain:
    Call(type(model), **sizes, radius=radius)
Call(Analysis, shapes=whole_numbers([(100, 90)] * 5, []), nu=positive(2.0), radius=radius)
Call(
    Supervised,
    **sizes,
    q=count(80),
    penalty=thing(ElasticNet(1, 1), L1(1), ElasticNet(1, 0)),
    label_radius=radius,
    radius=radius,
)
pca, analysis = PCA(6, 5, radius=8), Analysis(SHAPES, nu=2, radius=8)
supervised = Supervised(6, 5, 2, ElasticNet(1, 2), label_radius=5, radius=8)
dictionaries = [Dictionary(6, 5, penalty, radius=8) for penalty in PENALTIES]
for model, w, y in [
    *((dictionary, Data(ATOMS), NONE) for dictionary in dictionaries),
    *((model, Data(ATOMS), NONE) for model in plain),
    (analysis, Data(FACTORS, several=True), NONE),
    (supervised, Data([ATOMS, DECODER], several=True), Data(Y)),
]:
    Call(model.losses, w=w, X=Data(X), y=y)
    Call(model.loss_and_gradient, w=w, X=Data(X), y=y, weights=Data(Y[:, 0]))
    Call(model.lipschitz, norm=choice("frobenius"))
    Call(model.contains, w=w)
    Call(model.covariance_bound, s=positive(0.5))
for model in dictionaries[0], *plain:
    inside = 8 * AXES if model.contains(8 * AXES) else abs(AXES)
    Call(model.check_parameter, w=Data(inside, unit=True))
Call(analysis.check_parameter, w=Data([np.eye(3, 2), np.eye(4, 3)], several=True, unit=True))
Call(supervised.check_parameter, w=Data([AXES, np.eye(2, 5)], several=True, unit=True))
Call(check_model, model=thing(PCA(2, 1), PCA), rng=seed())
for model in dictionaries[0], pca:
    Call(model.subgaussian_bound, scale=positive(2.0))
Call(dictionaries[-1].contains, w=Data(AXES))
Call(
    analysis.training_cost,
    lambda w, batch, **weights: analysis.training_cost(**weights).value_and_gradient(w, batch),
    rank_weight=nonnegative(2.0),
    coherence_weight=nonnegative(0.0),
    w=Data(FACTORS, several=True),
    batch=Data(X, keeps_float32=True),
)

# Descent
rule, stop = optim.AveragedArmijo(window=2), optim.RunningMeanStop(0.25, window=2)
Call(
    optim.AveragedArmijo,
    step_size=positive(0.5),
    shrink=chance(),
    decrease=chance(),
    window=count(100),
    max_shrinks=count(100, least=0),
    exhaustive=flag(True),
)
Call(optim.RunningMeanStop, tol=nonnegative(0.5), window=count(100, least=2))
costs = Kind([9, 101, 100], (np.int8([9, 101, 100]), np.float32([9, 101, 100])), ([1, np.nan],))
Call(
    rule.search,
    cost_at=Kind(lambda size: 100 + 30 * size),
    cost=real(100.0),
    squared_gradient=nonnegative(4.0),
    reached=costs,
)
Call(stop.fires, running_means=costs)
Call(
    optim.geometric_sgd,
    objective=thing(analysis.training_cost(1, 1), analysis),
    manifold=thing(analysis.manifold),
    start=Data(FACTORS, several=True, keeps_float32=True),
    batches=Kind([X, FRESH], bad=(3, None)),
    rule=thing(rule, optim.AveragedArmijo),
    stop=thing(stop, None),
    callback=thing(None),
)


# Learners, which look at their parameters when they are fitted
def fit(learner, X, y=None, **parameters):
    return learner(**parameters).fit(X, y)


shared = {
    "batch_size": count(5),
    "max_iter": count(3),
    "tol": nonnegative(0.0),
    "random_state": seed(),
    "verbose": flag(False),
    "callback": thing(None),
}
for solver in "exchange", "averaged_armijo":
    Call(
        AnalysisOperatorLearner,
        partial(fit, AnalysisOperatorLearner),
        **shared,
        X=Data(X, keeps_float32=True, takes=ANY_WIDTH),
        shapes=whole_numbers(SHAPES, [(7, 7)]),
        nu=positive(2.0),
        rank_weight=nonnegative(2.0),
        coherence_weight=nonnegative(0.5),
        solver=choice(solver),
        step_size=positive(2.0**-7),
        init=Data(FACTORS, several=True),
    )
shared |= {"n_components": count(5), "weight": positive(1.0), "n_jobs": threads()}
Call(
    DictionaryLearner,
    partial(fit, DictionaryLearner, X),
    **shared,
    init=Data(ATOMS),
    positive=switch,
)
Call(
    TaskDrivenRegressor,
    partial(fit, TaskDrivenRegressor, X, Y),
    **shared,
    ridge=positive(0.5),
    scale=Data([2, 3]),
    intercept=Data([1, -2]),
    step_size=real(0.25, 0, 2),
    init=Data([ATOMS, DECODER], several=True),
)
brief = {"max_iter": 3, "tol": 0, "random_state": 0}
LEARNERS = {
    AnalysisOperatorLearner: partial(AnalysisOperatorLearner, nu=2, **brief),
    DictionaryLearner: partial(DictionaryLearner, 5, weight=1, **brief),
    TaskDrivenRegressor: partial(TaskDrivenRegressor, 5, weight=1, **brief),
}


@cache
def fitted(learner):
    return LEARNERS[learner]().fit(FRESH, Y_FRESH)


def of_fitted(learner, method, /, **arguments):
    return getattr(fitted(learner), method)(**arguments)


for learner, make in LEARNERS.items():
    in_float32, labelled = learner is AnalysisOperatorLearner, learner is TaskDrivenRegressor
    y = Data(Y, takes=ANY_WIDTH) if labelled else Kind(None)
    Call(learner.fit, partial(fit, make), X=Data(X, takes=ANY_WIDTH, keeps_float32=in_float32), y=y)
    radii = {"radius": radius} | ({"label_radius": radius} if labelled else {})
    weighed = {"y": Data(Y), "sample_weight": Data(np.arange(1, len(X) + 1))}
    for method, arguments in [
        ("transform", {"X": Data(X, keeps_float32=in_float32)}),
        *([("predict", {"X": Data(X)})] if labelled else []),
        ("score", {"X": Data(X)} | (weighed if labelled else {"y": y})),
        ("model", radii),
    ]:
        Call(getattr(learner, method), partial(of_fitted, learner, method), **arguments)
Call(
    DictionaryLearner.inverse_transform,
    partial(of_fitted, DictionaryLearner, "inverse_transform"),
    codes=Data(X[:, :5]),
)
Call(
    DictionaryLearner.partial_fit,
    lambda X, y: LEARNERS[DictionaryLearner]().partial_fit(FRESH).partial_fit(X, y),
    X=Data(X),
    y=Kind(None),
)
Call(
    DictionaryLearner.from_components,
    D=Data(ATOMS, takes=ANY_WIDTH),
    weight=positive(0.5),
)
Call(
    AnalysisOperatorLearner.from_factors,
    factors=Data(FACTORS, several=True, takes=ANY_WIDTH),
    nu=positive(2.0),
)


def saved_and_loaded(learner, path):
    with tempfile.TemporaryDirectory() as folder:
        place = Path(folder, path) if path == "atoms.npz" else path
        save(learner, place)
        return load(place)


given = DictionaryLearner.from_components(ATOMS, weight=1)
Call(save, saved_and_loaded, learner=thing(given), path=Kind("atoms.npz", bad=(3, "", None)))
Call(load, path=Kind(Path(__file__).parents[1] / "estimators/format-1/dictionary.npz", bad=(3,)))

# Measurements and certificates
LABELS = np.arange(len(FRESH)) // 9
groups = Kind(
    LABELS,
    (LABELS.tolist(), LABELS / 2, LABELS.astype(str), LABELS.astype(str).astype(object)),
    (3, LABELS[1:], LABELS[:, None], LABELS * np.nan, [None] * 90, [1, "a"] * 45),
    quoted=False,
)
own_loss = thing(lambda fitted, X, y: (fitted.transform(X) ** 2).sum(axis=1), lambda *_: 1.0)
two_samples = {"X": Data(X), "X_fresh": Data(FRESH), "rng": seed()}
Call(
    measure.uniform_gap, model=thing(pca, PCA), **two_samples, restarts=count(1), ascent=flag(False)
)
Call(
    measure.uniform_gap,
    partial(measure.uniform_gap, supervised, X, FRESH, 0, restarts=1),
    y=Data(Y),
    y_fresh=Data(Y_FRESH),
)
Call(
    measure.rademacher,
    model=thing(pca),
    X=Data(X),
    rng=seed(),
    y=NONE,
    pairs=count(3, least=2),
    restarts=count(1),
)
Call(
    measure.learning_curve,
    estimator=thing(LEARNERS[TaskDrivenRegressor](init=ATOMS), TaskDrivenRegressor),
    X=Data(X, takes=ANY_WIDTH),
    sizes=whole_numbers([6], [], [9]),
    rng=seed(),
    y=Data(Y, takes=ANY_WIDTH),
    repeats=count(1),
)
Call(
    measure.learning_curve,
    partial(measure.learning_curve, LEARNERS[DictionaryLearner](), FRESH, [20], 0, repeats=1),
    groups=groups,
    loss=own_loss,
    verbose=flag(False),
)
Call(
    measure.plan,
    estimator=thing(StandardScaler(), StandardScaler),
    X=Kind(FRESH, (FRESH.tolist(),), (3, [], FRESH[:9]), quoted=False),
    eta=positive(0.5),
    rng=seed(),
    y=Kind(None, bad=([1, 2],), quoted=False),
    groups=groups,
    loss=thing(lambda fitted, X, y: ((X - fitted.mean_) ** 2).sum(axis=1)),
    verbose=flag(False),
)
Call(
    certify.mean,
    losses=Data(abs(FRESH[:, 0]), unit=True, takes=["a column short"]),
    loss_range=positive(3.0),
    delta=chance(),
    rng=seed(),
)
Call(certify.mean, partial(certify.mean, abs(FRESH[:, 0]), 3), groups=groups)
judged = {"X": Data(FRESH, unit=True), "delta": chance(), "y": NONE, "groups": groups}
judged |= {"radius": radius, "label_radius": radius, "rng": seed()}
Call(certify.risk, learner=thing(given, DictionaryLearner), **judged)
other = DictionaryLearner.from_components(AXES, weight=1)
Call(certify.compare, first=thing(given), second=thing(other), **judged)
Call(measure.LearningCurve(Y[:, 0], X, -X).interval, of=choice("gap"))
for model, y in (pca, NONE), (supervised, Data(Y, unit=True)):
    sample = {"model": thing(model), "X": Data(X, unit=True), "delta": chance(), "y": y}
    w = Data(AXES, unit=True) if y is NONE else Data([AXES, np.eye(2, 5)], several=True, unit=True)
    Call(certify.uniform, **sample)
    Call(certify.held_out, w=w, **sample)

# Recovery
Call(recovery.distance, true=Data(ATOMS, takes=ANY_WIDTH), learned=Data(X[:5]))
Call(
    recovery.Trial,
    truth=Data(np.kron(*FACTORS), takes=ANY_WIDTH),
    shapes=whole_numbers(SHAPES, [(7, 7)]),
    seed=count(1, least=0),
    n=count(100),
    cosparsity=count(2, least=0),
    noise=nonnegative(0.25),
    solver=choice("exchange"),
    batch_size=count(5),
    max_iter=count(3),
    tol=nonnegative(0.0),
    nu=positive(2.0),
    rank_weight=nonnegative(2.0),
    coherence_weight=nonnegative(0.5),
    step_size=positive(0.25),
    checkpoints=whole_numbers([1, 2]),
)
trial = recovery.Trial(n=20, max_iter=2)
outcomes = [
    recovery.Outcome(replace(one, checkpoints=()), (0, 9), (40.0, 1.0 + one.seed), (9.0, 8.0), 7.0)
    for one in recovery.thesis_trials(quick=True)
]
one_figure = thing(recovery.select(outcomes, truth="unstructured"), [], outcomes[0].trial)
Call(recovery.run_trial, trial=thing(trial))
Call(
    recovery.sweep,
    trials=thing([trial], [], trial),
    folder=Kind(None, bad=(3, "")),
    n_jobs=Kind(None, (np.int8(1),), threads().bad),
    verbose=flag(False),
)
Call(
    recovery.load, folder=Kind(__file__.replace("contract/calls.py", "recovery/format-1"), bad=(3,))
)
Call(recovery.select, outcomes=thing(outcomes), seed=Kind(1, (np.int8(1), 1.0)))
Call(recovery.thesis_trials, quick=flag(True))
Call(recovery.compare_with_thesis, outcomes=thing(outcomes))
Call(recovery.comparison_table, rows=thing(recovery.compare_with_thesis(outcomes)))
Call(recovery.shipped_truth, kind=choice("separable"))
Call(
    recovery.train_truth,
    kind=Kind("separable", bad=("other",)),
    images=Kind([FRESH], ([np.int8(FRESH)],), ([], [FRESH * np.nan]), quoted=False),
    size=Kind(2, (np.int8(2),), (1, 2.5)),
    rng=Kind(7, bad=seed().bad),
)


# Plots
def drawn(plot, **arguments):
    Call(plot, lambda ax, **rest: plot(**rest, ax=Figure().subplots()), ax=Kind(None), **arguments)


drawn(plots.filters, rows=Data(ATOMS), shape=whole_numbers((2, 3), 6, (1, 3, 2)))
drawn(
    plots.bounds_and_gap,
    bounds=thing({"toy": Bound("toy", {"all": 1 / n}, 1)}, {}, {"toy": 1}),
    sizes=Data([5, 20, 100], takes=ANY_SHAPE),
    gaps=Data([3, 2, 1]),
    up_to=real(512.0, 0, 0.5),
    delta=chance(),
    gap_label=Kind("gap"),
)
drawn(plots.recovery_curves, outcomes=one_figure, measure=choice("loss gap"))
drawn(plots.recovery_boxes, outcomes=one_figure)


def slid(ax, draw, **rest):
    axes = Figure(figsize=(1, 1)).subplots() if ax is None else ax
    return plots.with_sliders(axes, partial(draw, axes) if callable(draw) else draw, **rest)


Call(
    plots.with_sliders,
    slid,
    ax=Kind(None, bad=(3,)),
    draw=thing(lambda ax, height: str(ax.axhline(height).get_ydata()[0])),
    sliders=thing({"height": [0, 1]}, {}, {"height": [1]}, {"height": [1, np.nan]}),
    start=Kind([1], ((1.0,), np.array([1])), ([2], [1, 1], "1"), quoted=False),
    hint=Kind("Move it.", bad=(3,)),
    legend_columns=count(2),
)

# Restoring
for given in DictionaryLearner.from_components(ATOMS), AnalysisOperatorLearner.from_factors(X):
    restorer = thing(given, None, type(given), PCA(6, 5))
    shared = {"learner": restorer, "size": whole_numbers((2, 3), 2), "adapt": switch}
    shared["verbose"] = Kind(False, (np.bool_(False),), ("yes", 2))
    picture = Data(X, takes=ANY_WIDTH)
    Call(restore.denoise, image=picture, sigma=nonnegative(0.5), **shared)
    Call(restore.inpaint, image=Data(X), known=Data(X[0, 1] - 1 != X, unit=True), **shared)
    psf = Data([[1, 2], [2, 1]], takes=ANY_WIDTH)
    Call(restore.deblur, image=picture, psf=psf, sigma=positive(0.5), **shared)
    Call(restore.masked_score, estimator=restorer, X=Data(X), y=Kind(None, (Y,)))
