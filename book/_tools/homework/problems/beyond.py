"""The calculations of chapters 17 to 23."""

from math import ceil, log, log10, pi, prod, radians, sin, sqrt

from .parts import Dice, Part, Problem


def chains(dice: Dice) -> Problem:
    p = dice.whole(4, 16)
    d = dice.whole(40, 80)
    nu = dice.whole(100, 900, 10)
    n = dice.whole(5000, 50_000, 1000)
    delta = dice.delta()
    radius = dice.decimal(0.01, 0.05, 3)
    ratio = dice.whole(2, 4)
    u = log(2 / delta)
    total = ratio / (ratio - 1)
    first_price = log(p) + (p - 1) * log(1 + 2 / radius) + u + log(total)
    mean_price = first_price + total * p * log(ratio)
    links = total * sqrt(nu) * radius * sqrt(2 * mean_price / n)
    return Problem(
        {"p": p, "d": d, "nu": nu, "n": n, "delta": delta, "eps": radius, "r": ratio},
        r"An unstructured operator has @d filters in $\mathbb R^{@p}$, and $\nu=@nu$. There are "
        r"@n signals in the unit ball, and $\delta=@delta$.",
        [
            Part(
                "What bound on the uniform gap does contraction give?",
                d * (2 * sqrt(nu / n) + log(1 + nu) * sqrt(u / (2 * n))),
            ),
            Part(
                r"What is the price $t_0$ in {prf:ref}`analysis-chain`, for $\varepsilon=@eps$ "
                "and $r=@r$?",
                first_price,
            ),
            Part(
                "What bound does that chain give?",
                d * (log(1 + nu) * sqrt(first_price / (2 * n)) + links),
            ),
        ],
    )


def variances(dice: Dice) -> Problem:
    n = dice.whole(1000, 9000, 100)
    delta = dice.delta()
    chance = dice.decimal(0.005, 0.04, 3)
    norm = dice.decimal(0.03, 0.2, 3)
    p = dice.whole(20, 64)
    d = dice.whole(3, 12)
    t = log(1 / delta)
    margin = log(4 / delta) / (2 * n)
    constants = (d * (p - d) * (p - 1) + (p - d) ** 2) / (2 * p) ** 2
    return Problem(
        {"n": n, "delta": delta, "q": chance, "s": norm, "p": p, "d": d},
        r"A sample has the size @n, and $\delta=@delta$. Signals lie in the unit ball.",
        [
            Part(
                "A loss is 1 with the chance @q, and 0 otherwise. Apply {prf:ref}`bernstein` to "
                "the loss itself, with the least $c$ and $v$. By how much can its average exceed "
                r"its mean, except with the chance $\delta$?",
                sqrt(2 * chance * t / n) + t / (3 * n),
            ),
            Part(
                r"The sample has $\|\hat\Sigma\|_{\mathrm{op}}=@s$. What is the $\bar s$ of "
                "{prf:ref}`sample-covariance`?",
                (sqrt(norm + margin) + sqrt(margin)) ** 2,
            ),
            Part(
                r"What is the bound of {prf:ref}`pca-joint-moment`, for $d=@d$ and $p=@p$?",
                sqrt(constants / n) + sqrt(t / (8 * n)),
            ),
        ],
    )


def divergences(dice: Dice) -> Problem:
    points = dice.whole(10_000, 90_000, 1000)
    kept = dice.whole(5, 60)
    p = dice.whole(16, 49)
    d = dice.whole(10, 60)
    noise = dice.decimal(0.004, 0.03, 3)
    limit = dice.whole(40, 400)
    n = dice.whole(5000, 50_000, 1000)
    delta = dice.delta()
    b = dice.decimal(1.2, 4, 1)
    sizes = {"N": points, "m": kept, "p": p, "d": d, "n": n}
    return Problem(
        {"sigma": noise, "K": limit, "delta": delta, "b": b} | sizes,
        "We price three posteriors.",
        [
            Part(
                "A prior is uniform on @N points. A posterior puts half of its weight on one of "
                "them, and spreads the rest evenly over @m others. What is its divergence?",
                (log(points / 2) + log(points / (2 * kept))) / 2,
            ),
            Part(
                r"What is the price of the noise $\sigma=@sigma$, for @d unit rows of @p entries "
                "and the prior of {prf:ref}`noise-divergence`?",
                p * d / 2 * log(1 + 1 / (p * noise**2)),
            ),
            Part(
                r"Losses lie in $[0,@b]$. Fix the limit $K=@K$, $n=@n$ and $\delta=@delta$. What "
                r"does {prf:ref}`pac-bayes` give, with $\sqrt{T/2}$ for $\kappa(T)$?",
                b * sqrt((limit + log(2 / delta)) / (2 * n)),
            ),
        ],
    )


def necessary(dice: Dice) -> Problem:
    large = dice.decimal(0.55, 0.7)
    small = dice.decimal(0.1, 0.3)
    angle = dice.whole(5, 40)
    tilt = dice.decimal(0.003, 0.009, 4)
    error = dice.decimal(0.05, 0.3)
    p = dice.whole(20, 40)
    d = p - dice.whole(2, 6)
    n = dice.whole(1000, 9000, 100)
    laws = {"large": large, "small": small, "gamma": tilt}
    return Problem(
        {"angle": angle, "error": error, "p": p, "d": d, "n": n} | laws,
        "We ask what a learner loses, and what it must lose.",
        [
            Part(
                r"In the plane, $\Sigma$ has the eigenvalues @large and @small. What is the "
                "excess risk of a principal component that is off by @angle degrees?",
                (large - small) * sin(radians(angle)) ** 2 / 2,
            ),
            Part(
                r"Two coins have the chances $(1\pm@gamma)/2$. You must name the one that was "
                "tossed, and be wrong with a chance of at most @error for each. How many tosses "
                "does {prf:ref}`le-cam` prove to be necessary?",
                ceil(round(((1 - 2 * error) / tilt) ** 2, 6)),
            ),
            Part(
                r"What is the lower bound of {prf:ref}`pca-lower-bound` for @d components in "
                r"$\mathbb R^{@p}$, and $n=@n$?",
                (p - d) / (4 * p) * sqrt(p / (8 * n)),
            ),
        ],
    )


def own_model(dice: Dice) -> Problem:
    radius = dice.decimal(1.5, 5, 1)
    p = dice.whole(2, 6)
    d = dice.whole(2, 6)
    n = dice.whole(20_000, 90_000, 1000)
    delta = dice.delta()
    eta = dice.decimal(0.1, 0.5)
    u = log(2 / delta)
    constant = (sqrt(2 * pi) + 0.5) * d + sqrt(2 * u)
    return Problem(
        {"R": radius, "p": p, "d": d, "n": n, "delta": delta, "eta": eta},
        r"We fit @d centres in $\mathbb R^{@p}$, and take $\delta=@delta$.",
        [
            Part(
                r"Signals and centres lie in the unit ball, and the loss is $\min_j\|x-w_j\|$. "
                "With its least range and slope, what does HC give in "
                "{prf:ref}`recipe-recalled`, for $C=3$ and $n=@n$?",
                2 * sqrt((p * d * log(3 * sqrt(n)) + u) / (2 * n)) + 2 / sqrt(n),
            ),
            Part(
                "Now let both lie in the ball of radius @R. What is the range of the loss of "
                "$k$-means?",
                2 * radius**2,
            ),
            Part(
                "By a change of units, how many signals does {prf:ref}`kmeans-sample-size` ask "
                "for in that ball, for a gap of @eta?",
                ceil((radius**2 * constant / eta) ** 2),
            ),
        ],
    )


def planning(dice: Dice) -> Problem:
    pilot = dice.whole(2000, 8000, 200)
    gaps = [dice.decimal(0.015, 0.04, 3) for _ in range(2)]
    eta = dice.decimal(0.002, 0.005, 4)
    candidate = dice.decimal(0.15, 0.24)
    losses = [dice.decimal(0.3, 0.8), dice.decimal(0.05, 0.14), dice.decimal(0.3, 0.8)]
    between = dice.decimal(0.02, 0.05, 3)
    within = dice.decimal(0.06, 0.12, 3)
    photos = dice.whole(8, 60)
    patches = dice.whole(5, 40)
    given = {"pilot": pilot, "first": gaps[0], "second": gaps[1], "eta": eta, "c": candidate}
    given |= {f"z{turn}": loss for turn, loss in enumerate(losses, start=1)}
    return Problem(
        given | {"tau": between, "omega": within, "N": photos, "r": patches},
        "We plan a sample, and then certify a risk.",
        [
            Part(
                "A pilot of @pilot signals is cut into two halves. The fit to each half has a "
                "higher loss on the other half: by @first for one fit, and by @second for the "
                "other. What size does the plan give for a gap of @eta?",
                pilot / 2 * sum(gaps) / 2 / eta,
            ),
            Part(
                "A gambler stakes 4 in each round, against the candidate @c. The losses are @z1, "
                "@z2 and @z3. What is her wealth at the end?",
                prod(1 + 4 * (loss - candidate) for loss in losses),
            ),
            Part(
                "Risks vary between photographs with the standard deviation @tau, and losses "
                "within one with @omega. We draw @r patches from each of @N photographs. What is "
                "the standard deviation of the mean loss?",
                sqrt((between**2 + within**2 / patches) / photos),
            ),
        ],
    )


def decibels(dice: Dice) -> Problem:
    sigma = dice.whole(12, 30)
    large = dice.whole(3, 9)
    small = dice.whole(5, 15)
    size = dice.whole(4, 10)
    d = dice.whole(64, 256)
    delta = dice.delta()
    mu = dice.decimal(0.002, 0.02, 3)
    h = dice.decimal(0.03, 0.3)
    patch = {"large": large, "small": small, "size": size}
    return Problem(
        {"sigma": sigma, "d": d, "delta": delta, "mu": mu, "h": h} | patch,
        r"Grey levels run from 0 to 255, and the noise has $\sigma=@sigma$.",
        [
            Part(
                "A patch has 49 pixels. In an orthonormal basis, @large of its coefficients are "
                "100, @small are @size, and the rest are 0. What PSNR does the oracle reach that "
                "keeps or drops each coefficient?",
                10 * log10(255**2 * 49 / (large * sigma**2 + small * size**2)),
            ),
            Part(
                r"Which weight does {prf:ref}`loss-bounds-error` use for @d atoms and "
                r"$\delta=@delta$?",
                sigma * sqrt(2 * log(2 * d / delta)),
            ),
            Part(
                r"A blur multiplies one wave by @h. We make the fit {eq}`eq-blur-fit` with "
                r"$\mu=@mu$ and a fixed $z$. What standard deviation does the noise give to that "
                "wave's coefficient in the result?",
                sigma * h / (h**2 + mu),
            ),
        ],
    )


PROBLEMS = {
    17: chains,
    18: variances,
    19: divergences,
    20: necessary,
    21: own_model,
    22: planning,
    23: decibels,
}
