import itertools

import numpy as np
import pytest

from sclib.manifolds import Oblique
from sclib.recovery import distance


def test_distance_against_every_pairing(rng):
    true, learned = Oblique(3, 5).random(rng), Oblique(3, 5).random(rng)
    orders = map(list, itertools.permutations(range(5)))
    least = min((1 - np.abs((true * learned[order]).sum(axis=1))).sum() for order in orders)
    assert distance(true, learned) == pytest.approx(least)


def test_order_sign_and_length_do_not_count(rng):
    true = Oblique(3, 5).random(rng)
    assert 0 <= distance(true, rng.permutation(true) * rng.standard_normal((5, 1))) < 1e-14


def test_shapes_must_agree():
    with pytest.raises(ValueError, match="learned has shape"):
        distance(np.ones((5, 3)), np.ones((4, 3)))
