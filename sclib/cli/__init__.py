"""The ``sclib`` command. Its subcommands import the library only when they run."""

import gc
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from importlib import import_module
from typing import Any

from ._arguments import parser
from ._streams import ForgivingStream

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status.

    ``arguments`` are the words after ``sclib``; None takes them from ``sys.argv``. As in argparse,
    ``--help``, ``--version`` and arguments that cannot be parsed raise ``SystemExit``.

    Examples
    --------
    >>> import contextlib, io, json
    >>> from sclib.cli import main
    >>> with contextlib.redirect_stdout(io.StringIO()) as printed:
    ...     status = main("bound pca --p 49 --d 10 --n 1000 --json".split())
    ...
    >>> status, json.loads(printed.getvalue())["bounds"]["best"]["method"]
    (0, 'joint_moment')
    """
    output = ForgivingStream(sys.stdout)
    messages = ForgivingStream(sys.stderr)
    with redirect_stdout(output), redirect_stderr(messages):
        try:
            options = vars(parser().parse_args(arguments))
        except SystemExit as stop:
            stream_status = _flush(output, messages)
            raise SystemExit(stop.code or stream_status) from None
        command = options.pop("command")
        ends_soon = arguments is None and command == "bound"
        with _leaving_garbage() if ends_soon else nullcontext():
            status = _run(command, options)
        stream_status = _flush(output, messages)
    return status or stream_status


@contextmanager
def _leaving_garbage() -> Iterator[None]:
    """Collecting among SymPy's objects, on the way and at exit, takes a third of a short run."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()


def _run(command: str, options: dict[str, Any]) -> int:
    """Turn each failure that is no fault of the program into one line."""
    status = 1
    try:
        return import_module(f"._{command}", __name__).run(**options)
    except ValueError as error:
        print(f"sclib {command}: {error}", file=sys.stderr)
        return status
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        reason = "out of memory"
    except BrokenExecutor:
        reason = "a worker was lost, perhaps killed for lack of memory"
    except KeyboardInterrupt:
        reason = "interrupted"
        status = 130
    advice = " Repeat the command to resume." if command == "reproduce" else ""
    print(f"sclib {command}: {reason.rstrip('.')}.{advice}", file=sys.stderr)
    return status


def _flush(output: ForgivingStream, messages: ForgivingStream) -> int:
    """Return the status that the fate of the two streams calls for."""
    output.flush()
    if output.error and not isinstance(output.error, BrokenPipeError):
        print(f"sclib: standard output: {output.error.strerror}.", file=messages)
    messages.flush()
    error = output.error or messages.error
    if isinstance(error, BrokenPipeError):  # the reader has gone, as `head` does
        return 141
    return 1 if error else 0
