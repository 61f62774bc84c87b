"""The calculations of chapters 7 to 10."""

from math import ceil, log, pi, sqrt

from .parts import Dice, Part, Problem

_DICTIONARY = r"A dictionary has @d atoms in $\mathbb R^{@p}$, and $\delta=@delta$. "
_LASSO = _DICTIONARY + r"Signals lie in the unit ball, and the lasso has the weight $\lambda=@lam$."


def _sizes(dice: Dice) -> tuple[int, int, float, float]:
    return dice.whole(16, 64), dice.whole(20, 128), dice.decimal(0.05, 0.3), dice.delta()


def covering(dice: Dice) -> Problem:
    p, d, weight, delta = _sizes(dice)
    n = dice.whole(200_000, 900_000, 10_000)
    radius = dice.decimal(0.004, 0.02, 3)
    eta = dice.decimal(0.02, 0.08, 3)
    u = log(2 / delta)
    return Problem(
        {"p": p, "d": d, "lam": weight, "delta": delta, "n": n, "eps": radius, "eta": eta},
        _LASSO + " Use the constants of chapter 7.",
        [
            Part(
                r"Take a net of $(3/\varepsilon)^{pd}$ points, with $\varepsilon=@eps$. What does "
                "{prf:ref}`finite-class` give for the largest gap on it, at $n=@n$?",
                sqrt((p * d * log(3 / radius) + u) / (8 * n)),
            ),
            Part(
                "How much must be added to cover the dictionaries between its points?",
                radius / weight,
            ),
            Part(
                "How many signals does {prf:ref}`hc-sample-size` ask for, for a gap of @eta?",
                ceil((p * d * log(30 / (weight * eta)) + u) / (8 * (0.9 * eta) ** 2)),
            ),
        ],
    )


def symmetrising(dice: Dice) -> Problem:
    p, d, weight, delta = _sizes(dice)
    n = dice.whole(2000, 9000, 100)
    complexity = dice.decimal(0.005, 0.03, 3)
    eta = dice.decimal(0.02, 0.08, 3)
    u = log(2 / delta)
    slope = 1 / (2 * weight)
    return Problem(
        {"p": p, "d": d, "lam": weight, "delta": delta, "n": n, "R": complexity, "eta": eta},
        _LASSO + " Use the constants of chapter 7.",
        [
            Part(
                r"A sample of @n has $\hat{\mathcal R}=@R$. What is the better bound of "
                "{prf:ref}`mr-empirical`?",
                2 * complexity + 1.5 * sqrt(u / (2 * n)),
            ),
            Part(
                r"What bound on $\hat{\mathcal G}$ does {prf:ref}`oblique-width` give then?",
                slope * d * sqrt(p / n),
            ),
            Part(
                "How many signals does MR ask for before any data are seen, for a gap of @eta?",
                ceil((slope * d * sqrt(2 * pi * p) + sqrt(u / 8)) ** 2 / eta**2),
            ),
        ],
    )


def slopes(dice: Dice) -> Problem:
    radius = dice.decimal(1.5, 4, 1)
    weight = dice.decimal(0.05, 0.3)
    ridge = dice.decimal(0.2, 0.9)
    d = dice.whole(10, 60)
    coherence = dice.decimal(0.3, 0.9)
    longest_code = radius**2 / (weight + sqrt(weight**2 + 2 * ridge * radius**2 / d))
    return Problem(
        {"R": radius, "lam": weight, "rho": ridge, "d": d, "mu": coherence},
        "A dictionary has @d atoms, and no signal is longer than @R. We want Lipschitz "
        "constants in the row norm.",
        [
            Part(
                "What does {prf:ref}`dictionary-lipschitz` give for the elastic net, with "
                r"$\lambda=@lam$ and $\rho=@rho$?",
                radius * longest_code,
            ),
            Part(
                r"What is the sharp constant for the $\ell_1$ penalty with that $\lambda$?",
                4 * radius**3 / (27 * weight),
            ),
            Part(
                "What does {prf:ref}`dictionary-lipschitz` give for 2-sparse codes, on the "
                "dictionaries with a coherence of at most @mu?",
                2 * radius**2 / sqrt((1 - coherence) / 2),
            ),
        ],
    )


def beyond_the_ball(dice: Dice) -> Problem:
    p, d, weight, delta = _sizes(dice)
    radius = dice.decimal(1.2, 2.5, 1)
    scale = dice.decimal(1.1, 3, 1)
    eta = dice.decimal(0.05, 0.2)
    slope = radius**3 / (2 * weight)
    in_ball = p * d * log(60 * slope / eta) + log(2 / delta)
    mean_slope = scale**1.5 / (2 * weight) * sqrt(7)
    outside = p * d * log(120 * mean_slope / eta) + log(4 / delta)
    return Problem(
        {"p": p, "d": d, "lam": weight, "delta": delta, "R": radius, "A": scale, "eta": eta},
        _DICTIONARY + r"The lasso has the weight $\lambda=@lam$, and we want a gap of @eta.",
        [
            Part(
                "How many signals does {prf:ref}`any-penalty` ask for, if none is longer than @R?",
                ceil(radius**4 * in_ball / (8 * (0.9 * eta) ** 2)),
            ),
            Part(
                "Now let the law be sub-Gaussian with the scale @A. What is the $M$ of "
                "{prf:ref}`subgaussian-bound`?",
                mean_slope,
            ),
            Part(
                "How many signals does {prf:ref}`subgaussian-size` ask for?",
                ceil((7 * scale / 4) ** 2 * outside / (0.9 * eta) ** 2),
            ),
        ],
    )


PROBLEMS = {7: covering, 8: symmetrising, 9: slopes, 10: beyond_the_ball}
