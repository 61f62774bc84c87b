"""The calculations of chapters 1 to 6."""

from itertools import product
from math import ceil, comb, log, pi, sqrt

import numpy as np

from .parts import Dice, Part, Problem


def risk_and_gap(dice: Dice) -> Problem:
    first = dice.decimal(0.4, 0.7)
    second = dice.decimal(-0.6, -0.3)
    small = dice.decimal(0.02, 0.09)
    weight = dice.decimal(0.11, 0.25)
    n = dice.whole(200, 990, 10)
    least = dice.decimal(0.15, 0.3, 3)
    gap = dice.decimal(0.01, 0.05, 3)
    shrunk = abs(first) + abs(second) - 2 * weight
    return Problem(
        {"x1": first, "x2": second, "x3": small, "lam": weight, "n": n, "least": least, "gap": gap},
        r"Signals lie in the unit ball of $\mathbb R^3$. The lasso has the weight $\lambda=@lam$.",
        [
            Part(
                r"The three axes are the atoms. What is the loss of $x=(@x1,\ @x2,\ @x3)$?",
                (2 * weight**2 + small**2) / 2 + weight * shrunk,
            ),
            Part(
                "A dictionary is fixed in advance, and tried on @n signals. What limit does "
                "{prf:ref}`fixed-gap` put on the standard deviation of its gap?",
                0.5 / (2 * sqrt(n)),
            ),
            Part(
                r"On some sample, the least training loss in the class is @least, and $\Phi=@gap$. "
                "How low can the least risk in the class be?",
                least - gap,
            ),
        ],
    )


def counting_patterns(dice: Dice) -> Problem:
    count = dice.whole(200, 9900, 100)
    eta = dice.decimal(0.02, 0.08, 3)
    delta = dice.delta()
    k = dice.whole(3, 6)
    few = dice.whole(9, 16)
    n = dice.whole(5000, 50_000, 1000)
    patterns = sum(comb(2 * n, i) for i in range(k + 1))
    return Problem(
        {"N": count, "eta": eta, "delta": delta, "k": k, "few": few, "n": n},
        r"Losses take the values 0 and 1. The chance of failure is $\delta=@delta$.",
        [
            Part(
                "A class has @N losses. By {prf:ref}`finite-class-tail`, what is the least $n$ "
                r"that guarantees $\Phi<@eta$?",
                ceil(log(2 * count / delta) / (2 * eta**2)),
            ),
            Part(
                "Another class has the VC dimension @k. By the sharper bound of "
                "{prf:ref}`sauer`, how many patterns can it leave on @few points?",
                sum(comb(few, i) for i in range(k + 1)),
            ),
            Part(
                "For that class and $n=@n$, evaluate the first bound of {prf:ref}`vc-bound`, "
                "with Sauer's sum for the growth function.",
                sqrt(8 * log(4 * patterns / delta) / n),
            ),
        ],
    )


def two_optimisers(dice: Dice) -> Problem:
    distance = dice.decimal(1.5, 4, 1)
    longest = dice.decimal(1.1, 3, 1)
    smoothness = dice.decimal(2, 6, 1)
    n = dice.whole(20_000, 90_000, 1000)
    steps = dice.whole(2000, 9000, 100)
    tolerance = dice.decimal(0.001, 0.003, 4)
    return Problem(
        {"R": distance, "K": longest, "M": smoothness, "n": n, "t": steps, "rho": tolerance},
        "The empirical risk of @n examples is convex and @M-smooth. We start at the distance "
        "@R from its minimiser. No example has a gradient longer than @K.",
        [
            Part(
                "Which constant step size makes {eq}`eq-sgd-rate` least, for @t steps of SGD?",
                distance / (longest * sqrt(steps)),
            ),
            Part(
                "With the best step size for the number of steps, how many gradients of one "
                "example does SGD need to guarantee a mean error of @rho?",
                ceil((distance * longest / tolerance) ** 2),
            ),
            Part(
                "How many such gradients does gradient descent need for that error, by "
                "{prf:ref}`descent-rate` with the longest step that it allows?",
                n * ceil(round(smoothness * distance**2 / (2 * tolerance), 6)),
            ),
        ],
    )


def held_out_sizes(dice: Dice) -> Problem:
    b = dice.decimal(1.2, 4, 1)
    eta = dice.decimal(0.02, 0.06, 3)
    delta = dice.delta()
    count = dice.whole(20, 900, 10)
    many = dice.whole(300, 900, 10)
    few = dice.whole(10, 40)
    t = dice.decimal(0.3, 0.6)
    return Problem(
        {"b": b, "eta": eta, "delta": delta, "N": count, "many": many, "few": few, "t": t},
        r"A loss lies in $[0,@b]$. We want risks to within @eta, with $\delta=@delta$.",
        [
            Part(
                "How many test signals does Hoeffding's inequality ask for, for one fixed model?",
                ceil(b**2 * log(2 / delta) / (2 * eta**2)),
            ),
            Part(
                "How many does it ask for, for @N fixed models at once?",
                ceil(b**2 * log(2 * count / delta) / (2 * eta**2)),
            ),
            Part(
                "A function has independent arguments. Each of @many of them can move it by 0.01, "
                "and each of the other @few by 0.05. What is McDiarmid's bound on the chance "
                "that it exceeds its mean by @t or more?",
                np.exp(-2 * t**2 / (many * 0.01**2 + few * 0.05**2)),
            ),
        ],
    )


def counting_nets(dice: Dice) -> Problem:
    fine = dice.decimal(0.011, 0.049, 3)
    p = dice.whole(16, 100)
    d = dice.whole(20, 200)
    radius = dice.decimal(0.05, 0.5)
    return Problem(
        {"fine": fine, "p": p, "d": d, "eps": radius},
        r"We cover the circle, and then the dictionaries of @d atoms in $\mathbb R^{@p}$.",
        [
            Part(
                "What is the covering number of the unit circle at the radius @fine?",
                ceil(pi / (2 * np.arcsin(fine / 2))),
            ),
            Part(
                r"What is the sharper bound of {prf:ref}`oblique-net` on $\log N(@eps)$?",
                p * d * log(1 + 2 / radius),
            ),
            Part(
                r"What bound on $\log N(@eps)$ follows from that sharper formula, if distances "
                "are measured in the Frobenius norm?",
                p * d * log(1 + 2 * sqrt(d) / radius),
            ),
        ],
    )


def complexities(dice: Dice) -> Problem:
    first, second, third = (dice.decimal(0.2, 0.95) for _ in range(3))
    vectors = np.array([[first, 0, 0], [0, second, 0], [0, second, third]])
    signs = np.array(list(product([-1, 1], repeat=3)))
    wide = dice.decimal(2, 5, 1)
    high = dice.decimal(0.5, 1.9, 1)
    return Problem(
        {"a": first, "b": second, "c": third, "wide": wide, "high": high},
        r"On three signals, a class has the three loss vectors $(@a,0,0)$, $(0,@b,0)$ and "
        "$(0,@b,@c)$.",
        [
            Part(
                r"What is its empirical Rademacher complexity $\hat{\mathcal R}$?",
                (signs @ vectors.T).max(axis=1).mean() / 3,
            ),
            Part(
                r"What is the best bound on $\hat{\mathcal R}$ that {prf:ref}`massart` gives for "
                "these vectors, as they stand?",
                np.linalg.norm(vectors, axis=1).max() * sqrt(2 * log(3)) / 3,
            ),
            Part(
                "What is the Gaussian width of a rectangle with the sides @wide and @high?",
                (wide + high) / sqrt(2 * pi),
            ),
        ],
    )


PROBLEMS = {
    1: risk_and_gap,
    2: counting_patterns,
    3: two_optimisers,
    4: held_out_sizes,
    5: counting_nets,
    6: complexities,
}
