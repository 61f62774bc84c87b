import numpy as np
import pytest
from numpy.testing import assert_array_equal

from sclib.manifolds import greedy_net


def distances(points, norm):
    lengths = np.linalg.norm(points[:, None] - points, axis=-1)
    return lengths.max(axis=-1) if norm == "row" else np.linalg.norm(lengths, axis=-1)


@pytest.mark.parametrize("norm", ["row", "frobenius"])
@pytest.mark.parametrize("eps", [0, 1.5, 2.5, 100])
def test_it_is_the_numpy_twin_and_both_packs_and_covers(rng, norm, eps):
    points = rng.standard_normal((90, 2, 3))
    table, twin = distances(points, norm), [0]
    while table[twin].min(axis=0).max() > eps:
        twin.append(table[twin].min(axis=0).argmax())
    net = greedy_net(points, eps, norm)
    assert_array_equal(net, twin)
    assert (table[np.ix_(net, net)] > eps).sum() == len(net) * (len(net) - 1)


def test_a_point_at_exactly_the_radius_is_covered():
    assert greedy_net([[0, 0], [3, 4]], 5).tolist() == [0]
    assert greedy_net([[0, 0], [3, 4]], np.nextafter(5, 0)).tolist() == [0, 1]


def test_copies_are_chosen_once():
    assert greedy_net([[1, 2], [1, 2], [0, 0], [0, 0]], 0).tolist() == [0, 2]
    assert greedy_net(np.zeros((3, 2)), 0).tolist() == [0]


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_does_not_matter(rng, scale):
    points = rng.standard_normal((50, 3))
    assert_array_equal(greedy_net(scale * points, scale), greedy_net(points, 1))
    assert greedy_net(scale * points, 1e308).tolist() == [0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1.0, 2.0], 1), "points has shape"),
        ((np.empty((0, 2)), 1), "points is empty"),
        (([[np.nan]], 1), "points contains NaN"),
        (([[1.0]], -1), "eps=-1"),
        (([[1.0]], 1, "operator"), "norm='operator'"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        greedy_net(*arguments)
