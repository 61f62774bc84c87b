"""The ``sclib`` command. Its subcommands import the library only when they run."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ._arguments import parser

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
    (0, 'second_moment')
    """
    options = vars(parser().parse_args(arguments))
    command = options.pop("command")
    try:
        status = import_module(f"._{command}", __name__).run(**options)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        print(f"sclib {command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        advice = " Repeat the command to resume." if command == "reproduce" else ""
        print(f"sclib {command}: interrupted.{advice}", file=sys.stderr)
        return 130
