"""The calculations of chapters 11 to 16."""

from math import ceil, cos, e, log, pi, radians, sin, sqrt

import numpy as np

from .parts import Dice, Part, Problem


def components(dice: Dice) -> Problem:
    counts = [dice.whole(26, 45), dice.whole(26, 40), dice.whole(5, 12), dice.whole(8, 15)]
    errors = np.sort(np.array(counts) / sum(counts) - 1 / 4)
    p = dice.whole(20, 64)
    d = dice.whole(3, 12)
    n = dice.whole(20_000, 90_000, 1000)
    delta = dice.delta()
    eta = dice.decimal(0.02, 0.08, 3)
    h = p * d - d * (d + 1) / 2
    u = log(2 / delta)
    drawn = {f"k{axis}": count for axis, count in enumerate(counts, start=1)}
    return Problem(
        {"p": p, "d": d, "n": n, "delta": delta, "eta": eta} | drawn,
        r"The model is PCA, for signals in the unit ball. The bounds have $\delta=@delta$.",
        [
            Part(
                r"The law is uniform on the four coordinate vectors of $\mathbb R^4$. A sample "
                r"holds them @k1, @k2, @k3 and @k4 times. What is $\Phi$ for one component?",
                max(errors[1:].sum(), -errors[:-1].sum()) / 2,
            ),
            Part(
                r"Now take @d components in $\mathbb R^{@p}$. What does {prf:ref}`pca-hc` give "
                "at $n=@n$?",
                sqrt((h * log(3 * pi * e**pi * sqrt(n)) + u) / (8 * n)) + 1 / sqrt(n),
            ),
            Part(
                "For those components, how many signals does MR ask for, for a gap of @eta?",
                ceil((d * sqrt(2 * pi) + sqrt(u / 8)) ** 2 / eta**2),
            ),
        ],
    )


def filters(dice: Dice) -> Problem:
    p = dice.whole(16, 49)
    d = dice.whole(50, 90)
    nu = dice.whole(100, 900, 10)
    radius = dice.decimal(1.2, 3, 1)
    n = dice.whole(20_000, 90_000, 1000)
    delta = dice.delta()
    height = log(1 + nu * radius**2)
    slope = sqrt(nu) * radius
    one_filter = height * sqrt((p * log(3 * sqrt(n)) + log(2 / delta)) / (2 * n))
    return Problem(
        {"p": p, "d": d, "nu": nu, "R": radius, "n": n, "delta": delta},
        r"An operator has @d filters in $\mathbb R^{@p}$, and $\nu=@nu$. The signals lie in the "
        "ball of radius @R.",
        [
            Part("What is the range $b$ of the loss?", d * height),
            Part(
                "What is the Frobenius constant of {prf:ref}`analysis-lipschitz`, in this ball?",
                slope * sqrt(d),
            ),
            Part(
                r"Apply {prf:ref}`analysis-hc` to one filter, with $n=@n$ and $\delta=@delta$. "
                "What bound for the whole operator follows from {prf:ref}`filter-sum`?",
                d * (one_filter + 2 * slope / sqrt(n)),
            ),
        ],
    )


def factors(dice: Dice) -> Problem:
    p1, p2 = (dice.whole(3, 9) for _ in range(2))
    d1 = p1 + dice.whole(1, 3)
    d2 = max(d1, p2) + dice.whole(3, 6)
    first, second = (dice.decimal(0.3, 0.9) for _ in range(2))
    nu = dice.whole(100, 900, 10)
    n = dice.whole(20_000, 90_000, 1000)
    delta = dice.delta()
    h = p1 * d1 + p2 * d2
    on_net = log(1 + nu) * sqrt((h * log(3 * sqrt(n)) + log(2 / delta)) / (2 * n))
    shapes = {"p1": p1, "p2": p2, "d1": d1, "d2": d2}
    return Problem(
        {"a": first, "b": second, "nu": nu, "n": n, "delta": delta} | shapes,
        r"A separable operator has a $@d1\times@p1$ factor and a $@d2\times@p2$ factor. The "
        r"signals lie in the unit ball, and $\nu=@nu$.",
        [
            Part(
                "By the rule of thumb {eq}`eq-rule-of-thumb`, by what factor does separability "
                "divide the largest gap over all operators?",
                sqrt((p1 * p2 - 1) / (p1 + p2 - 2)),
            ),
            Part(
                "The first factor moves by @a in the Frobenius norm, and the second by @b. Their "
                "rows keep the length one. How far does the operator move in that norm?",
                sqrt(d2 * first**2 + d1 * second**2 - (first * second) ** 2 / 2),
            ),
            Part(
                r"What does {prf:ref}`separable-hc` give for $n=@n$ and $\delta=@delta$?",
                d1 * d2 * (on_net + 2 * sqrt(2 * nu / n)),
            ),
        ],
    )


def codes(dice: Dice) -> Problem:
    overlap = dice.decimal(0.1, 0.4)
    first = dice.decimal(0.55, 0.7)
    second = dice.decimal(0.5, 0.65)
    weight = dice.decimal(0.05, 0.2)
    ridge = dice.decimal(0.05, 0.3)
    outputs = dice.whole(2, 10)
    label = dice.decimal(1.1, 3, 1)
    mu = 2 * ridge
    code = np.linalg.solve(
        [[1 + mu, overlap], [overlap, 1 + mu]], [first - weight, second - weight]
    )
    longest = 1 / (2 * (weight + sqrt(weight**2 + mu)))
    seen = {"c": overlap, "z1": first, "z2": second}
    return Problem(
        {"lam": weight, "rho": ridge, "m": outputs, "Y": label} | seen,
        r"The encoder is the elastic net, with $\lambda=@lam$ and the ridge $\rho=@rho$. The "
        "signals lie in the unit ball.",
        [
            Part(
                "A dictionary has two atoms, with the inner product @c. A signal has "
                r"$Dx=(@z1,\ @z2)$. What is the first entry of its code?",
                code[0],
            ),
            Part(
                "A label has @m entries, and a length of at most @Y. What is the range of the "
                "loss, by {prf:ref}`supervised-lipschitz`?",
                (label + sqrt(outputs) * longest) ** 2,
            ),
            Part(
                "A dictionary moves by 0.01 in the operator norm. How far can a code move, by "
                r"the constant $S_{\mathrm{op}}$ of {prf:ref}`elastic-net-stability`?",
                0.01 * (1 / mu + longest / (2 * sqrt(mu))),
            ),
        ],
    )


def steps(dice: Dice) -> Problem:
    along = dice.decimal(1, 4, 1)
    across = dice.decimal(1, 3, 1)
    size = dice.decimal(0.1, 0.4)
    steepness = dice.decimal(3, 9, 1)
    shrink = dice.decimal(0.65, 0.9)
    trials = shrink ** np.arange(41)
    acceptable = (1 - steepness * trials) ** 2 <= 1 - 0.4321 * trials * 2 * steepness
    return Problem(
        {"g1": along, "g2": across, "a": size, "k": steepness, "beta": shrink},
        r"A filter is $w=(1,0)$, and the ordinary gradient of the cost there is $(@g1,\ @g2)$.",
        [
            Part(
                "We step downhill along the geodesic, with the step size @a. What is the second "
                "entry of the new filter?",
                -sin(size * across),
            ),
            Part(
                "What is it if we take the straight step against the Riemannian gradient, and "
                "scale the result to length one?",
                -size * across / sqrt(1 + (size * across) ** 2),
            ),
            Part(
                r"In another problem, the cost after a step of the size $a$ is $(1-@k\,a)^2$. "
                r"Which step does the ordinary rule return, for $a_0=1$, $\beta=@beta$ and "
                "$c=0.4321$?",
                trials[acceptable][0],
            ),
        ],
    )


def recovery(dice: Dice) -> Problem:
    first = dice.whole(100, 125)
    second = dice.whole(185, 215)
    d = dice.whole(30, 90)
    angle = dice.whole(4, 14)
    tilt = dice.whole(15, 75)
    return Problem(
        {"first": first, "second": second, "d": d, "angle": angle, "tilt": tilt},
        "All rows have length one. Angles are in degrees, counted from the first axis.",
        [
            Part(
                "In the plane, the truth has the two axes as its rows. A learner returns rows at "
                "the angles @first and @second. What is the distance $H$?",
                2 - abs(sin(radians(first))) - abs(cos(radians(second))),
            ),
            Part(
                "A truth has @d rows. In the best pairing, each learned row is off by @angle "
                "degrees. What is $H$, exactly?",
                d * (1 - cos(radians(angle))),
            ),
            Part(
                "A matrix has three rows: the first axis twice, and a row at the angle @tilt. "
                "We add a fourth row, the second axis. By what factor does "
                r"$\det(W^\top W)$ grow?",
                1 + (2 + cos(radians(tilt)) ** 2) / (2 * sin(radians(tilt)) ** 2),
            ),
        ],
    )


PROBLEMS = {11: components, 12: filters, 13: factors, 14: codes, 15: steps, 16: recovery}
