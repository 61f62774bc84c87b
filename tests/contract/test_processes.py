"""Pickling, worker processes, forks beside a running thread, and Ctrl-C."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import pytest
from joblib import Parallel, delayed
from numpy.testing import assert_array_equal
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from sclib import _threads
from sclib.coding import lasso
from sclib.estimators import AnalysisOperatorLearner, DictionaryLearner, TaskDrivenRegressor
from sclib.manifolds import Oblique

needs_unix = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs fork and timers")
each_learner = pytest.mark.parametrize(
    "make",
    [
        partial(AnalysisOperatorLearner, [(7, 6)]),
        partial(AnalysisOperatorLearner, [(3, 2), (4, 3)], solver="averaged_armijo"),
        partial(DictionaryLearner, 9),
        partial(TaskDrivenRegressor, 9),
    ],
)

pytestmark = pytest.mark.slow


@pytest.fixture
def X(rng):
    return Oblique(p=6, d=400).random(rng)


@each_learner
def test_a_learner_survives_pickling_cloning_and_worker_processes(make, X):
    learner = make(max_iter=5, tol=0, random_state=0)
    codes = learner.fit(X, X[:, 0]).transform(X)
    # With max_nbytes=0, the workers get X as a read-only memory map.
    copies = Parallel(2, max_nbytes=0)(delayed(clone(learner).fit)(X, X[:, 0]) for _ in range(2))
    for copy in [*copies, pickle.loads(pickle.dumps(learner))]:
        assert_array_equal(copy.transform(X), codes)
        assert copy.model() == learner.model()


@needs_unix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_while_another_thread_is_at_work(X, blas_threads):
    codes, inside, done = lasso(X, X[:9], 0.1).values, threading.Event(), threading.Event()

    def at_the_worst_moment():
        with _threads.one_blas_thread(), _threads._lock:
            inside.set()
            done.wait()

    def in_the_child():
        assert_array_equal(lasso(X, X[:9], 0.1, n_jobs=2).values, codes)
        assert blas_threads() == setting

    with threadpool_limits(2):
        setting, other = blas_threads(), threading.Thread(target=at_the_worst_moment)
        other.start()
        inside.wait()
        child = multiprocessing.get_context("fork").Process(target=in_the_child, daemon=True)
        child.start()
        done.set()
        other.join()
    child.join(timeout=60)
    assert child.exitcode == 0


@needs_unix
def test_a_fork_while_another_thread_loads_a_kernel():
    code = """
import os, signal, threading, time
from numba.core.compiler_lock import global_compiler_lock
from sclib.coding import omp

def slow_compilation():
    with global_compiler_lock:
        inside.set()
        time.sleep(0.5)

inside = threading.Event()
threading.Thread(target=slow_compilation).start()
inside.wait()
if os.fork() == 0:
    signal.alarm(120)
    print(omp([[3, 1]], [[1, 0], [0, 1]], 1).values.tolist(), flush=True)
    os._exit(0)
os.wait()
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[[3.0, 0.0]]\n"


@needs_unix
def test_a_fork_while_another_thread_first_imports_the_kernels():
    code = """
import os, signal, sys, threading, time
from sclib.coding import omp

threading.Thread(target=omp, args=([[1]], [[1]])).start()
while "numba" not in sys.modules:
    time.sleep(0.001)
if os.fork() == 0:
    signal.alarm(60)
    print(omp([[3, 1]], [[1, 0], [0, 1]], 1).values.tolist(), flush=True)
    os._exit(0)
os.wait()
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[[3.0, 0.0]]\n"


def test_a_fit_leaves_no_thread_behind():
    code = """
import threading, numpy as np
from sclib.estimators import DictionaryLearner
DictionaryLearner(max_iter=2, tol=0, n_jobs=2).fit(np.tile(np.eye(3), (100, 1)))
print(threading.active_count())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1"


@needs_unix
@each_learner
def test_ctrl_c_at_any_moment_ends_an_endless_fit_and_changes_nothing(make, X, rng, blas_threads):
    learner = make(max_iter=5, tol=0, random_state=0).fit(X, X[:, 0])
    before, handler = (
        learner.transform(X),
        signal.signal(signal.SIGALRM, signal.default_int_handler),
    )
    learner.set_params(max_iter=10**12)
    try:
        with threadpool_limits(2):
            setting = blas_threads()
            for delay in rng.uniform(0.05, 0.06, 10):
                with pytest.raises(KeyboardInterrupt):
                    # Python drops a signal that lands in a finaliser, so the timer repeats.
                    signal.setitimer(signal.ITIMER_REAL, delay, 2)
                    learner.fit(X, X[:, 0])
                signal.setitimer(signal.ITIMER_REAL, 0)
                assert blas_threads() == setting
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
    assert_array_equal(learner.transform(X), before)
    assert np.isfinite(learner.set_params(max_iter=5).fit(X, X[:, 0]).components_).all()
