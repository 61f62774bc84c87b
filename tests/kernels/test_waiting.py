"""What a first call says, and what a bound does not load."""

import os
import subprocess
import sys

import pytest

TWO_KERNELS = """
import numba
numba.njit(lambda: 0)()
print("before", file=__import__("sys").stderr, flush=True)
from sclib.manifolds import Oblique
Oblique(2, 1).geodesic([[1, 0]], [[0, 1]], 1)
"""


def errors_of(code, **variables):
    command = [sys.executable, "-c", code]
    env = os.environ | {"SCLIB_QUIET": ""} | variables
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stderr


@pytest.mark.slow
def test_one_line_says_that_our_kernels_are_compiling(tmp_path):
    before, notice = errors_of(TWO_KERNELS, NUMBA_CACHE_DIR=str(tmp_path)).splitlines()
    assert before == "before" and "compiling" in notice
    assert errors_of(TWO_KERNELS, NUMBA_CACHE_DIR=str(tmp_path)) == "before\n"
    elsewhere = str(tmp_path / "empty")
    assert errors_of(TWO_KERNELS, NUMBA_CACHE_DIR=elsewhere, SCLIB_QUIET="1") == "before\n"


def test_bounds_and_plots_load_no_compiler():
    code = """
import sys
from sclib.cli import main
for model in "dictionary", "pca", "analysis", "kmeans", "nmf":
    assert main(["bound", model, "--p", "9", "--d", "4", "--n", "99"]) == 0
assert not {"numba", "sklearn", "joblib", "scipy.linalg"} & set(sys.modules)
import sclib.plots
assert "numba" not in sys.modules
"""
    assert errors_of(code) == ""
