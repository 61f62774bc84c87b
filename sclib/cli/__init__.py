"""The ``sclib`` command. Its subcommands import the library only when they run."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from .. import __version__

__all__ = ["main"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("sclib", description="Sample complexity of sparse models.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    reproduce = commands.add_parser(
        "reproduce",
        help="rerun the recovery experiments of Seibert's thesis",
        description="Rerun Figures 6.2 to 6.4 of Seibert's thesis, and write the figures, a tidy "
        "CSV and a comparison with its numbers. Repeat the command to resume it.",
    )
    reproduce.add_argument("--out", required=True, type=Path, metavar="DIR", help="where to write")
    reproduce.add_argument(
        "--quick", action="store_true", help="24 runs on 50,000 signals, not 220 on 500,000"
    )
    where = reproduce.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", type=int, default=-1, metavar="N", help="worker processes (default: all cores)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    options = vars(_parser().parse_args(arguments))
    command = options.pop("command")
    try:
        return import_module(f"._{command}", __name__).run(**options)
    except (ValueError, OSError) as error:
        print(f"sclib {command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"sclib {command}: interrupted. Repeat the command to resume.", file=sys.stderr)
        return 130
