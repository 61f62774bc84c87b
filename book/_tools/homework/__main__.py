"""Write a course's assignments, or mark those of one week."""

import argparse
import sys
from pathlib import Path

from plain_book.book import read_book
from plain_book.source import SourceError

from . import course

ROOT = Path(__file__).resolve().parents[3]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="homework", description=__doc__)
    jobs = parser.add_subparsers(dest="job", required=True)
    writing = jobs.add_parser("write", help="write the assignments and their key")
    writing.add_argument("folder", type=Path)
    writing.add_argument("--seed", default="", help="a whole number that the students do not know")
    marking = jobs.add_parser("mark", help="mark what was handed in for one week")
    marking.add_argument("folder", type=Path)
    marking.add_argument("week", help="such as week-03")
    options = parser.parse_args(arguments)
    try:
        if options.job == "mark":
            course.mark(options.folder, options.week)
        elif options.seed.isdecimal():
            course.write(read_book(ROOT), options.folder, int(options.seed))
        else:
            sys.exit("homework: give a whole number of your own, as in: make homework SEED=52817")
    except (course.CourseError, SourceError, OSError) as error:
        sys.exit(f"homework: {error}")


if __name__ == "__main__":
    main()
