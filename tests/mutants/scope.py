"""What is altered, which tests are tried, and which mutants change nothing."""

from pathlib import Path

from .campaign import Equivalent
from .changes import constants, signs
from .sites import Target


def _members(owner: str, names: str) -> list[str]:
    return [f"{owner}.{name}" for name in names.split()]


_ON_DATA = "losses loss_and_gradient _search_space"

TARGETS = [
    Target(
        "sclib/bounds/*.py",
        [constants],
        without=[
            # These store, evaluate or invert a formula, and hold none.
            *[
                "evaluator",
                "Bound.__init__",
                "Bound.sample_size",
                "Tuned._values",
                "Tuned._on_grid",
            ],
            # Every grid gives a true bound. A test holds its least value against a random search.
            *["_RADII", "_CHAINS"],
        ],
    ),
    Target("sclib/symbols.py", [constants], only=["u"]),
    Target(
        "sclib/manifolds/*.py",
        [constants],
        without=[
            *["greedy_net", "_furthest_first", "_require_affordable", "_nearest_orthonormal"],
            *_members("Stiefel", "tangent geodesic"),
        ],
    ),
    Target(
        "sclib/penalties/_codes.py",
        [constants],
        without=[
            "_exponent",  # chooses between two forms of one number
            *(f"{penalty}.__call__" for penalty in ("L1", "LpPower", "ElasticNet", "KSparse")),
        ],
    ),
    Target("sclib/penalties/_log_square.py", [constants]),
    Target("sclib/models/_analysis.py", [constants], _members("Analysis", _ON_DATA)),
    Target(
        "sclib/models/_dictionary.py", [constants], _members("Dictionary", f"{_ON_DATA} contains")
    ),
    Target("sclib/models/_pca.py", [constants], _members("PCA", f"{_ON_DATA} _fits")),
    Target("sclib/models/_supervised.py", [constants], _members("Supervised", _ON_DATA)),
    Target("sclib/certify.py", [constants]),
    Target("sclib/optim/_armijo.py", [signs, constants]),
    Target("sclib/optim/_stopping.py", [signs, constants]),
    Target("sclib/optim/_sgd.py", [signs]),
    Target("sclib/optim/_adam*.py", [signs]),
    Target("sclib/optim/_ascent.py", [signs]),
    Target("sclib/estimators/_predictor.py", [signs], only=["Predictor.update", "_step"]),
]

EQUIVALENT = [
    Equivalent(
        "sclib/bounds/_hoeffding_covering.py",
        "hc_beta",
        "falls_from=2",
        "From n = 2 to 3, one term rises by 0.033 b sqrt(beta), and the other falls by more.",
    ),
    Equivalent(
        "sclib/bounds/_hoeffding_covering.py",
        "hc_beta",
        "falls_from=4",
        "What falls from 3 falls from 4, and sample_size tries the sizes below that one by one.",
    ),
    Equivalent(
        "sclib/certify.py",
        "held_out",
        "(float(shares.mean()), 1.1)",
        "Every margin of 1 or more gives the whole range.",
    ),
    Equivalent(
        "sclib/certify.py",
        "held_out",
        "n > 2",
        "At n = 2 the margin exceeds t = log(3 / delta) > 1, so it too gives the whole range.",
    ),
]

_QUICK = [
    "tests/bounds/test_*.py",
    "tests/optim/test_*.py",
    "tests/manifolds/test_*.py",
    "tests/test_penalties.py",
    "tests/test_certify.py",
]
# These test the site and this tool, and not the library.
_UNRELATED = ["tests/book/test_*.py", "tests/mutants/test_*.py"]


def stages(root: Path) -> dict[str, list[str]]:
    def files(*patterns: str) -> set[str]:
        return {path.relative_to(root).as_posix() for one in patterns for path in root.glob(one)}

    return {
        "the quick tests": sorted(files(*_QUICK)),
        "the other tests": sorted(files("tests/**/test_*.py") - files(*_QUICK, *_UNRELATED)),
        "the notebooks": sorted(files("book/*.ipynb")),
    }
