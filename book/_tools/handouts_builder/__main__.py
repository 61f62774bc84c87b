"""Write the book's notebooks without their solutions. Edited handouts are kept."""

import argparse
import sys
from pathlib import Path

from plain_book.saving import save_all
from plain_book.source import SourceError

from .notebooks import make_handouts


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="handouts_builder", description=__doc__)
    parser.add_argument("root", type=Path, help="the folder with _toc.yml")
    parser.add_argument("out", type=Path, help="the folder for the handouts")
    options = parser.parse_args(arguments)
    try:
        save_all(make_handouts(options.root), options.out)
    except (SourceError, OSError) as error:
        sys.exit(f"handouts: {error}")


if __name__ == "__main__":
    main()
