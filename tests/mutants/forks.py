"""Run pytest on one file in a fork, which starts with the large libraries already imported."""

import ast
import multiprocessing
import os
import signal
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

from . import imports, notebooks

FORK = multiprocessing.get_context("fork")
_OPTIONS = ["-x", "--assert=plain", "--tb=no", "--capture=sys", "-p", "no:cacheprovider"]


@dataclass(frozen=True)
class Passed:
    name: str
    seconds: float
    reached: frozenset[tuple[str, str]]


@dataclass
class Outcome:
    """``failed`` names a test that ran and failed. Whatever else went wrong is ``trouble``."""

    passed: list[Passed] = field(default_factory=list)
    seconds_to_collect: float = 0.0
    failed: str = ""
    trouble: str = ""
    timed_out: bool = False


def run(
    root: Path,
    trees: Mapping[Path, ast.Module],
    file: str,
    tests: Sequence[str] | None = None,
    seconds: float | None = None,
) -> Outcome:
    """Run these tests of the file, in this order, up to the first failure. None means all."""
    receiver, sender = FORK.Pipe(duplex=False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, receiver:
        child = FORK.Process(
            target=_child, args=(root, trees, file, tests, seconds, scratch, sender)
        )
        child.start()
        sender.close()
        try:
            return receiver.recv() if receiver.poll(seconds) else Outcome(timed_out=True)
        except EOFError:
            return Outcome(trouble=f"the process that ran {file} died")
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.kill()
            child.join()


def _child(
    root: Path,
    trees: Mapping[Path, ast.Module],
    file: str,
    tests: Sequence[str] | None,
    seconds: float | None,
    scratch: str,
    sender: Connection,
) -> None:
    os.setpgrp()  # so that the workers that a test starts end with it
    if seconds is not None:
        signal.alarm(int(seconds) + 60)  # ends an endless loop even if the tool was killed
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os.chdir(root)
    sys.path.insert(0, str(root))
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="", IPYTHONDIR=scratch)
    imports.substitute(trees)
    recorder = _Recorder(tests)
    status = pytest.main([file, f"--basetemp={scratch}/tests", *_OPTIONS], [recorder, notebooks])
    outcome = recorder.outcome
    if status != pytest.ExitCode.OK and not outcome.failed and not outcome.trouble:
        outcome.trouble = f"pytest ended {file} with {pytest.ExitCode(status).name}"
    sender.send(outcome)


class _Recorder:
    def __init__(self, tests: Sequence[str] | None) -> None:
        self.outcome, self._tests, self._start = Outcome(), tests, time.perf_counter()
        self._shared: set[tuple[str, str]] = set()

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.outcome.seconds_to_collect = time.perf_counter() - self._start
        if self._tests is not None:
            by_name = {item.nodeid: item for item in items}
            items[:] = [by_name[name] for name in self._tests if name in by_name]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.outcome.trouble = f"{report.nodeid} could not be collected"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and report.when == "call":
            self.outcome.failed = report.nodeid
        elif report.failed:
            self.outcome.trouble = f"the {report.when} of {report.nodeid} failed"
        elif report.passed and report.when == "call":
            reached = frozenset(self._shared | imports.REACHED)
            self.outcome.passed.append(Passed(report.nodeid, report.duration, reached))
        else:  # any later test may use what collection or a fixture built
            self._shared |= imports.REACHED
        imports.REACHED.clear()
