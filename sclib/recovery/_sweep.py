"""Many trials, in parallel, and safe against being killed."""

import os
import threading
import time
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor
from functools import cache, partial

from tqdm import tqdm

from .. import _validate as check
from . import _store as store
from ._trial import Outcome, Trial, release_signals, run_trial, warm_up
from ._workers import is_on_dask, run_each


def sweep(
    trials: Iterable[Trial],
    folder: store.Folder | None = None,
    *,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> list[Outcome]:
    """Run each trial once, and return the outcomes in the same order.

    If a trial raises a ``ValueError``, the others are still run and stored before that is reported.

    Parameters
    ----------
    trials : list of Trial
        Keep those that share a data set together, since a worker remembers only its last.
    folder : path, optional
        Each outcome is stored there as it arrives, and a second call runs only what is missing.
        If the folder holds other trials or a damaged file, ``StoreError`` is raised first.
    n_jobs : int, optional
        Worker processes; -1 for all cores. None is one, or whatever ``joblib.parallel_config``
        says: inside ``parallel_config(backend="dask")``, the trials run on the Dask cluster.
    verbose : bool
        Show a progress bar on standard error.

    Examples
    --------
    Ten signals do not reveal the operator, and 2,000 do:

    >>> from sclib.recovery import Trial, sweep
    >>> settings = {"shapes": [(8, 7), (8, 7)], "solver": "exchange", "max_iter": 1000}
    >>> outcomes = sweep([Trial(n=n, **settings) for n in (10, 2000)])
    >>> [outcome.distances[-1] < 1 for outcome in outcomes]
    [False, True]
    """
    listed = list(trials) if isinstance(trials, Iterable) else []
    if not listed or not all(isinstance(trial, Trial) for trial in listed):
        raise check.refuse("trials", trials, "pass a list of one or more Trial")
    if len(set(listed)) < len(listed):
        raise ValueError("trials holds the same trial twice: give each repeat its own seed.")
    workers = None if n_jobs is None else check.n_jobs("n_jobs", n_jobs)

    done = {} if folder is None else store.resume(folder, listed)
    missing = [index for index in range(len(listed)) if index not in done]
    jobs = [partial(_attempt, index, listed[index], os.getpid()) for index in missing]
    failures: dict[int, ValueError] = {}

    # Only this process writes, so the workers of a cluster need not see the folder.
    def receive(result: tuple[int, Outcome | ValueError]) -> None:
        index, outcome = result
        if isinstance(outcome, ValueError):
            failures[index] = outcome
        else:
            done[index] = outcome
            if folder is not None:
                store.save(folder, index, outcome)
        bar.update()

    try:
        if verbose and not is_on_dask():  # or the bar would stand still, and then predict too long
            warm_up([listed[index] for index in missing])
        with tqdm(total=len(listed), initial=len(done), disable=not verbose, unit="trial") as bar:
            run_each(jobs, workers, receive)
    except (OSError, MemoryError, BrokenExecutor) as error:
        if folder is not None:
            error.add_note(f"{folder} keeps the trials stored so far: repeat the call to resume.")
        raise
    finally:
        release_signals()
    if failures:
        first = min(failures)
        count = f"{len(failures)} of {len(listed)} trials failed"
        raise ValueError(f"{count}, first trials[{first}]: {failures[first]}") from failures[first]
    return [done[index] for index in range(len(listed))]


def _attempt(index: int, trial: Trial, caller: int) -> tuple[int, Outcome | ValueError]:
    if os.getppid() == caller:
        _end_with(caller)
    try:
        return index, run_trial(trial)
    except ValueError as error:
        return index, error


@cache
def _end_with(parent: int) -> None:
    """A worker whose parent is killed would otherwise hold its signals for minutes."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
