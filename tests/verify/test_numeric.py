"""Mostly false statements and toothless checks: each must raise."""

import numpy as np
import pytest

from sclib.verify import CheckFailed, Claim, Control

HALF = Control("half", claimed=0.5)
DRAWS = np.tile([0.0, 2.0], 5000)  # mean 1, standard error 0.01


@pytest.fixture
def claim():
    return Claim("test", verdict="new")


def test_true_statements_record_what_they_found(claim):
    claim.at_most("", [0.2, 1.6, 0], [1, 2, 0], HALF)
    claim.agrees("", [1, 2.001], [1, 2], Control("off", observed=[1, 2.1]), tolerance=1e-3)
    claim.mean_at_most("", DRAWS, 1.25, HALF)
    claim.counterexample("", 3, 2)
    bounded, equal, mean, refuted = claim.record()["steps"]
    assert (bounded["ratio"], bounded["cases"], bounded["control"]) == (0.8, 3, "half")
    assert equal["error"] == pytest.approx(5e-4)
    assert mean["interval"] == pytest.approx([0.9671 / 1.25, 1.0329 / 1.25], abs=1e-4)
    assert (refuted["observed"], refuted["claimed"]) == (3, 2)


@pytest.mark.parametrize("method", ["at_most", "agrees"])
@pytest.mark.parametrize(
    ("observed", "claimed", "control", "reason"),
    [
        ([1, 1 + 1e-6], 1, HALF, "false"),
        ([1e12, 5], [1e12, 1], HALF, "false"),  # a large entry must not hide a small one
        (2e-30, 1e-30, Control("", claimed=1e-31), "false"),
        ([1, np.nan], 1, HALF, "NaN"),
        (1, np.nan, HALF, "NaN"),
        (1, np.inf, HALF, "infinity"),
        (np.ma.masked_greater([1, 2], 1), 1, HALF, "NaN"),
        ([], 1, HALF, "nothing was tried"),
        (1 + 1j, 1, HALF, "real"),
        (np.ones((2, 1)), np.ones(2), HALF, "shape"),
        (1, 1, None, "needs a Control"),
        (1, 1, Control("changes nothing"), "survived"),
        (1, 1, Control("round-off", claimed=1 - 1e-13), "survived"),
        (1, 1, Control("NaN is no rejection", observed=np.nan), "NaN"),
        (1, 1, Control("nor is nothing", observed=[]), "nothing was tried"),
        (0, 0, Control("no scale", observed=1), "rearrange"),
    ],
)
def test_bad_steps_raise(claim, method, observed, claimed, control, reason):
    with pytest.raises(CheckFailed, match=reason):
        getattr(claim, method)("", observed, claimed, control)


def test_a_slack_case_cannot_reject_its_control(claim):
    with pytest.raises(CheckFailed, match="survived"):
        claim.at_most("", 0.4, 1, HALF)


@pytest.mark.parametrize("tolerance", [np.nan, np.inf, 1, -1])
def test_a_meaningless_tolerance_raises(claim, tolerance):
    with pytest.raises(CheckFailed, match="tolerance"):
        claim.agrees("", 1, 1, Control("", observed=9), tolerance=tolerance)


@pytest.mark.parametrize(
    ("draws", "claimed", "control", "reason"),
    [
        (DRAWS, 0.9, HALF, "false or undecided"),
        (DRAWS, 1.02, HALF, "false or undecided"),
        (DRAWS, 1.1, Control("inside the interval", claimed=0.98), "survived"),
        (DRAWS[:10], 9, HALF, "30 or more"),
        (np.ones(100), 9, HALF, "varying"),
    ],
)
def test_monte_carlo_must_be_decisive(claim, draws, claimed, control, reason):
    with pytest.raises(CheckFailed, match=reason):
        claim.mean_at_most("", draws, claimed, control)


@pytest.mark.parametrize(
    ("observed", "claimed"),
    [(1, 2), (1, 1), (1 + 1e-12, 1), (1e-17, 0), (np.nan, 0), (np.inf, 0), ([], 0), ([0, 2], 1)],
)
def test_what_is_no_counterexample_raises(claim, observed, claimed):
    with pytest.raises(CheckFailed):
        claim.counterexample("", observed, claimed)
