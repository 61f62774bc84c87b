"""The folder of a course, in which nbgrader does the work."""

import csv
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from plain_book.book import Book

from .assignments import assignment
from .weeks import read_weeks

_CONFIG = """\
c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "sclib"
# In seconds, for one cell. The first use of a learner has to compile it.
c.Execute.timeout = 300
"""


class CourseError(Exception):
    """Something that the instructor must put right."""


def write(book: Book, folder: Path, seed: int) -> None:
    if folder.exists():
        raise CourseError(
            f"{folder} exists, and may hold submissions and marks. "
            "Move it away, or name another folder: make homework COURSE=..."
        )
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Half a course would block the next attempt.
    with TemporaryDirectory(dir=folder.parent, prefix=".homework-") as temporary:
        draft = Path(temporary, "course")
        for week in read_weeks(book.root):
            (draft / "source" / week.name).mkdir(parents=True)
            for name, notebook in assignment(book, week, seed).items():
                nbformat.write(notebook, draft / "source" / week.name / name)
        (draft / "nbgrader_config.py").write_text(_CONFIG)
        (draft / "submitted").mkdir()
        if _nbgrader(draft, "generate_assignment", "*"):
            raise CourseError("nbgrader could not make the students' copies")
        draft.rename(folder)
    print(f"Hand out {folder / 'release'}. Keep the rest to yourself: source is the marking key.")


def mark(folder: Path, week: str) -> None:
    weeks = sorted(path.name for path in folder.glob("source/*"))
    if not weeks:
        raise CourseError(f"{folder} has no assignments: run make homework first")
    if week not in weeks:
        raise CourseError(f"there is no week {week!r}. Set WEEK to one of {', '.join(weeks)}")
    handed_in = sorted(folder.glob(f"submitted/*/{week}"))
    if not handed_in:
        raise CourseError(f"put each student's notebooks in {folder}/submitted/NAME/{week}")
    expected = {path.name for path in folder.glob(f"source/{week}/*.ipynb")}
    for submission in handed_in:
        for name in sorted(expected - {path.name for path in submission.iterdir()}):
            print(f"{submission} lacks {name}, which gets no points.")

    failed = _nbgrader(folder, "autograde", week, "--force")
    _nbgrader(folder, "export", "--to=marks.csv")
    with (folder / "marks.csv").open(encoding="utf-8") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == week}
    for student in (submission.parent.name for submission in handed_in):
        if (folder / "autograded" / student / week).exists():
            score, most = (float(rows[student][key]) for key in ("score", "max_score"))
            print(f"{student}: {score:.3g} of {most:g}")
        else:
            print(f"{student}: not marked")
    print(f"The marks of all weeks are in {folder / 'marks.csv'}.")
    if failed:
        raise CourseError("some submissions could not be marked; nbgrader's reasons are above")


def _nbgrader(folder: Path, *arguments: str) -> int:
    command = [sys.executable, "-m", "nbgrader", *arguments, "--log-level=ERROR"]
    # nbgrader runs alembic and the kernel by their names.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    return subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}).returncode
