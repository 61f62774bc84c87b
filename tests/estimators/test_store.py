import errno
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

from sclib.coding import lasso
from sclib.estimators import (
    AnalysisOperatorLearner,
    DictionaryLearner,
    TaskDrivenRegressor,
    load,
    save,
)
from sclib.manifolds import Oblique

FIXTURES = Path(__file__).with_name("format-1")
SHORT = {"max_iter": 10, "tol": 0}
X = Oblique(4, 300).random(0)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "learner"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    "learner",
    [
        DictionaryLearner(5, weight=np.float32(0.2), positive=True, random_state=1, **SHORT),
        DictionaryLearner(init=np.eye(4), random_state=1, **SHORT),
        AnalysisOperatorLearner([(3, 2), (2, 2)], nu=40, random_state=1, **SHORT),
        AnalysisOperatorLearner(solver="averaged_armijo", random_state=1, **SHORT),
        TaskDrivenRegressor(3, scale=[2], intercept=0, random_state=1, **SHORT),
    ],
)
def test_a_loaded_learner_is_the_saved_one(learner, dtype, path):
    frame = pd.DataFrame(X.astype(dtype), columns=["a", "ß", "<c>", "d"])
    learner.fit(frame, X[:, 0])
    save(learner, path)
    loaded = load(str(path))
    assert os.listdir(path.parent) == ["learner"] and vars(loaded).keys() == vars(learner).keys()
    for name, value in vars(learner).items():
        if name != "_stream":
            assert_equal(getattr(loaded, name), value)
    assert_array_equal(loaded.transform(frame), learner.transform(frame), strict=True)
    assert loaded.score(frame, X[:, 0]) == learner.score(frame, X[:, 0])
    assert loaded.model() == learner.model()
    assert_array_equal(loaded.fit(X, X[:, 0]).components_, learner.fit(X, X[:, 0]).components_)


def test_partial_fit_goes_on_where_it_stopped(path):
    learner = DictionaryLearner(40, batch_size=50, random_state=0).partial_fit(X).partial_fit(X)
    save(learner, path)
    resumed = load(path).partial_fit(X[::-1])
    assert_array_equal(resumed.components_, learner.partial_fit(X[::-1]).components_)
    assert_equal(resumed.history_, learner.history_)


@pytest.mark.parametrize("source", [np.random.default_rng, np.random.RandomState])
def test_a_generator_is_kept_and_a_callback_is_left_out_with_a_warning(source, path):
    learner = DictionaryLearner(random_state=source(3), callback=lambda *_: None, **SHORT).fit(X)
    with pytest.warns(UserWarning, match="callback is not data"):
        save(learner, path)
    loaded = load(path)
    assert loaded.callback is None and loaded.random_state.random() == learner.random_state.random()


@pytest.mark.parametrize("name", ["dictionary", "operator", "regressor"])
def test_files_of_format_1_still_open(name):
    learner = load(FIXTURES / f"{name}.npz")
    with np.load(FIXTURES / "expected.npz") as expected:
        signals = expected["X"]
        output = learner.predict(signals) if name == "regressor" else learner.transform(signals)
        assert_allclose(output, expected[name], atol=1e-12)
        if name == "dictionary":
            assert_allclose(
                learner.partial_fit(signals).components_, expected["resumed"], atol=1e-9
            )
    assert learner.random_state == 7 and learner.history_["cost"].size == learner.n_iter_ > 0


def test_a_failed_write_leaves_the_old_file(path, monkeypatch):
    save(DictionaryLearner.from_components(X[:2]), path)
    before = path.read_bytes()

    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*learner'"):
        save(DictionaryLearner.from_components(X[:3]), path)
    assert path.read_bytes() == before and os.listdir(path.parent) == ["learner"]


def test_saving_again_keeps_a_link_and_the_permissions(path):
    save(DictionaryLearner.from_components(X[:2]), path)
    path.chmod(0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    save(DictionaryLearner.from_components(X[:3]), link)
    assert len(load(path).components_) == 3 and path.stat().st_mode & 0o777 == 0o600


def test_no_damaged_byte_gives_another_learner(path):
    whole = (FIXTURES / "operator.npz").read_bytes()
    expected = load(FIXTURES / "operator.npz").components_
    flipped = [
        whole[:i] + bytes([whole[i] ^ 255]) + whole[i + 1 :] for i in range(0, len(whole), 7)
    ]
    refused = 0
    for content in [b"", b"text", whole[:-40], *flipped]:
        path.write_bytes(content)
        try:
            assert_array_equal(load(path).components_, expected)
        except ValueError as error:
            assert f"{path} is damaged" in str(error)
            refused += 1
    assert refused > len(flipped) / 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2, "description": [0]}, "version 2, which is newer"),
        ({"fitted.online.gram": np.eye(2)}, "damaged.*gram"),
        ({"fitted.components": np.array([print], dtype=object)}, "damaged.*allow_pickle"),
    ],
)
def test_altered_files(change, message, tmp_path):
    with np.load(FIXTURES / "dictionary.npz") as stored:
        np.savez(tmp_path / "altered.npz", **dict(stored) | change)
    with pytest.raises(ValueError, match=message):
        load(tmp_path / "altered.npz")


def test_what_cannot_be_saved(path):
    class Mine(DictionaryLearner):
        pass

    for learner, message in [
        (DictionaryLearner(), "not fitted"),
        (Mine(**SHORT).fit(X), "subclass"),
    ]:
        with pytest.raises(ValueError, match=message):
            save(learner, path)
    assert not path.exists()


def test_learners_from_given_matrices():
    atoms = X[:6]
    codes = lasso(X, atoms, 0.3).values
    assert_array_equal(DictionaryLearner.from_components(atoms, weight=0.3).transform(X), codes)
    assert_allclose(
        DictionaryLearner.from_components(7 * atoms, 0.3).transform(X), codes, atol=1e-9
    )
    resumed = DictionaryLearner.from_components(atoms).partial_fit(X)
    assert_array_equal(
        resumed.components_.round(9),
        DictionaryLearner(init=atoms).partial_fit(X).components_.round(9),
    )
    factors = [Oblique(2, 3).random(1), np.eye(2)]
    operator = AnalysisOperatorLearner.from_factors(factors, nu=9)
    responses = X @ np.kron(*factors).T
    assert_allclose(operator.transform(X), responses, atol=1e-15)
    assert operator.score(X) == pytest.approx(-np.log1p(9 * responses**2).sum(axis=1).mean())
