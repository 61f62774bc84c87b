"""Where delta, a radius or nu is left out, it has the value that the manual gives."""

from math import log

import numpy as np
import pytest

from sclib import certify
from sclib.bounds import Bound
from sclib.models import PCA, Analysis, Dictionary, Supervised
from sclib.penalties import L1, ElasticNet


@pytest.mark.parametrize("method", ["__call__", "terms", "method", "tuning", "sample_size"])
@pytest.mark.parametrize("name", ["best", "hc", "net"])
def test_a_bound_takes_delta_to_be_one_in_twenty(name, method, monkeypatch):
    # A winner or a point of a grid seldom moves with delta, so watch what the method is given.
    seen, checked = set(), Bound._checked

    def watched(self, n, delta):
        seen.add(delta)
        return checked(self, n, delta)

    best = Dictionary(2, 3, L1(0.5)).bounds()["best"]
    monkeypatch.setattr(Bound, "_checked", watched)
    getattr(best.candidates.get(name, best), method)(10)
    assert seen == {0.05}


def test_so_does_a_certificate():
    model, w, X = PCA(2, 1), [[1, 0]], np.tile(np.eye(2), (100, 1))
    assert certify.uniform(model, X) == certify.uniform(model, X, 0.05)
    assert certify.held_out(model, w, X) == certify.held_out(model, w, X, 0.05)


def test_the_radius_is_one_and_nu_is_500():
    supervised = Supervised(2, 3, 1, ElasticNet(1, 1), label_radius=2)
    for model in (PCA(3, 2), Dictionary(2, 3, L1(1)), Analysis([(3, 2)]), supervised):
        assert model.radius == 1
    assert Analysis([(3, 2)]).bounds()["hc"].trivial == pytest.approx(3 * log(1 + 500))
