"""Running jobs on joblib's active backend, and handing over each result as early as it allows."""

import operator
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend

Result = TypeVar("Result")


def run_each(
    jobs: Sequence[Callable[[], Result]], workers: int | None, receive: Callable[[Result], None]
) -> None:
    """Pass each result to ``receive``, in this process. Lost workers raise ``BrokenExecutor``."""
    if not jobs:
        return
    backend, _ = get_active_backend()
    if is_on_dask():
        _on_dask(jobs, backend, receive)
    elif backend.supports_return_generator:
        _as_they_finish(jobs, workers, receive)
    else:
        _in_rounds(jobs, workers, receive)


def is_on_dask() -> bool:
    backend, _ = get_active_backend()
    return type(backend).__name__ == "DaskDistributedBackend"  # to import it would import Dask


def _as_they_finish(
    jobs: Sequence[Callable[[], Result]], workers: int | None, receive: Callable[[Result], None]
) -> None:
    parallel = Parallel(workers, batch_size=1, return_as="generator_unordered")
    results = parallel(delayed(job)() for job in jobs)
    try:
        for result in results:
            receive(result)
    except BaseException as error:
        # joblib stops the workers and raises it again. A dropped generator would also warn.
        results.throw(error)


def _in_rounds(
    jobs: Sequence[Callable[[], Result]], workers: int | None, receive: Callable[[Result], None]
) -> None:
    """A backend such as "multiprocessing" returns nothing until all that it was given is done."""
    with Parallel(workers, batch_size=1) as parallel:
        round_size = effective_n_jobs(parallel.n_jobs)
        for first in range(0, len(jobs), round_size):
            for result in parallel(delayed(job)() for job in jobs[first : first + round_size]):
                receive(result)


def _on_dask(
    jobs: Sequence[Callable[[], Result]], backend: Any, receive: Callable[[Result], None]
) -> None:
    """Go straight to the client.

    joblib would run the jobs in this process if the cluster has one thread, and would wait for ever
    for a job that Dask has given up.
    """
    from distributed import KilledWorker, as_completed

    effective_n_jobs(-1)  # waits for a first worker, and raises a TimeoutError if none comes
    client = backend.client
    options = {"key": "sclib", "pure": False} | backend.submit_kwargs
    futures = client.map(operator.call, jobs, **options)
    try:
        with backend.retrieval_context():
            for future in as_completed(futures, loop=client.loop):
                receive(future.result())
    except KilledWorker as error:
        raise BrokenExecutor("Dask gave up a job, because its workers kept dying.") from error
    except CancelledError as error:
        raise BrokenExecutor("Dask cancelled a job, or its scheduler has gone.") from error
    finally:
        for future in futures:
            future.release()  # Dask drops a job that nobody waits for
