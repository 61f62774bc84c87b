import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from sclib._threads import one_blas_thread, share_out
from sclib.estimators import AnalysisOperatorLearner


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_overlapping_users_restore_the_setting():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2):
        before = blas_threads()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before


def test_a_fit_does_not_depend_on_the_number_of_threads(rng):
    X, fits = rng.standard_normal((600, 49)) / 7, []
    for threads in (1, 2):
        with threadpool_limits(threads):
            learner = AnalysisOperatorLearner([(64, 49)], max_iter=10, tol=0, random_state=0)
            fits.append(learner.fit(X).components_)
    assert_array_equal(*fits)


@pytest.mark.parametrize("threads", [1, 3])
def test_shared_jobs_run_once_each_and_stop_at_an_error(threads):
    done = []
    share_out(done.append, range(0, 500, 5), threads)
    assert sorted(done) == [*range(0, 500, 5)]
    with pytest.raises(ZeroDivisionError):
        share_out(lambda index: 1 / (index - 7), range(10**15), threads)
