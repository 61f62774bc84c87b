"""Write the book's notebooks without their solutions. Edited handouts are kept."""

import argparse
import sys
from pathlib import Path

from .notebooks import make_handouts
from .saving import save_unless_edited
from .source import SourceError


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="handouts_builder", description=__doc__)
    parser.add_argument("root", type=Path, help="the folder with _toc.yml")
    parser.add_argument("out", type=Path, help="the folder for the handouts")
    options = parser.parse_args(arguments)
    try:
        handouts = make_handouts(options.root)
        options.out.mkdir(parents=True, exist_ok=True)
        current = 0
        for name, handout in handouts.items():
            if save_unless_edited(handout, options.out / name):
                current += 1
            else:
                print(f"Kept {options.out / name}: it was edited or run. Move it to get a new one.")
    except (SourceError, OSError) as error:
        sys.exit(f"handouts: {error}")
    print(f"{current} of {len(handouts)} handouts in {options.out} are up to date.")


if __name__ == "__main__":
    main()
