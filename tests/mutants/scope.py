"""What is altered, which tests are tried, and which mutants change nothing."""

from pathlib import Path

from .campaign import Equivalent
from .changes import constants, signs
from .sites import Target
from .trials import SIGNATURES

# These work on data, and hold no formula of a bound.
_ON_DATA = ["*.block_*", "*.maximise*", "*.contains", "*.check_parameter", "*._fault_of_parts"]

TARGETS = [
    Target(
        "sclib/bounds/*.py",
        [constants],
        # These store, evaluate or invert a formula, and hold none.
        without=["Bound.__init__", "Bound.sample_size", "Bound._*_grid"],
        skip=["_evaluation.py"],
    ),
    # Every grid gives a true bound. A test holds its least value against a random search.
    Target("sclib/_formulas.py", [constants], without=["_RADII", "CHAIN_GRID"]),
    Target("sclib/_smoothing.py", [constants], without=["NOISE_GRID"]),
    Target("sclib/symbols.py", [constants], only=["u"]),
    Target(
        "sclib/manifolds/*.py",
        [constants],
        only=["*.cover", "*.entropy", "*.gaussian_width", "*.log_size", "*_of_*", "row_stretch"],
    ),
    Target(
        "sclib/penalties/*.py",
        [constants],
        only=["*.g_bar", "*.growth", "*.is_even", "*.sharp_lipschitz", "LogSquare.*"],
    ),
    Target(
        "sclib/models/*.py",
        [constants],
        without=[*_ON_DATA, "PCA._moment", "_project", "unused_atom_replacer", "Model.loss*"],
        skip=["_attack*.py", "_check.py"],
    ),
    Target("sclib/certify.py", [constants]),
    Target("sclib/_numerics/betting.py", [constants], without=["_RESOLUTION"]),
    Target("sclib/optim/_armijo.py", [signs, constants]),
    Target("sclib/optim/_stopping.py", [signs, constants]),
    Target("sclib/optim/_sgd.py", [signs]),
    Target("sclib/estimators/**/*adam*.py", [signs]),
    Target("sclib/manifolds/_ascent.py", [signs]),
    Target(
        "sclib/estimators/_task_driven/predictor.py", [signs], only=["Predictor.update", "_step"]
    ),
]

EQUIVALENT = [
    Equivalent(
        "sclib/bounds/_lower.py",
        "LowerBound._as_formula",
        "trivial=1000",
        "The trivial bound plays no part in evaluating a formula, or in inverting it.",
    ),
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
        "1.1",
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
    "tests/test_betting.py",
    "tests/test_certify.py",
    SIGNATURES,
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
