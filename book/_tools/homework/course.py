"""The folder of a course, in which nbgrader does the work."""

import csv
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from plain_book.book import Book

from .assignments import assignment
from .submissions import prepare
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

    for earlier in ("prepared", "autograded", "feedback"):
        for path in folder.glob(f"{earlier}/*/{week}"):
            shutil.rmtree(path)
    remarks = {}
    for path in handed_in:
        out = folder / "prepared" / path.parent.name / week
        remarks[path.parent.name] = prepare(path, folder / "release" / week, out)
    prepared = "--CourseDirectory.submitted_directory=prepared"
    _nbgrader(folder, "autograde", week, prepared)
    _nbgrader(folder, "generate_feedback", week, prepared)
    _report(folder, week, remarks)


def _report(folder: Path, week: str, remarks: dict[str, list[str]]) -> None:
    _nbgrader(folder, "export", "--to=gradebook.csv")
    with (folder / "gradebook.csv").open(encoding="utf-8") as file:
        found = {
            row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == week
        }
    (folder / "gradebook.csv").unlink()

    rows = []
    for student, faults in remarks.items():
        if (folder / "autograded" / student / week).exists():
            points, most = (f"{float(found[student][key]):.3g}" for key in ("score", "max_score"))
            print(f"{student}: {points} of {most}", *faults, sep="; ")
        else:
            points = most = ""
            faults.append("not marked, for the reason that nbgrader gives above")
            print(student, "; ".join(faults), sep=": ")
        rows.append([student, points, most, "; ".join(faults)])
    table = folder / f"marks-{week}.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["student", "points", "out of", "remarks"], *rows])
    print(f"The marks are in {table}, and their reasons in {folder / 'feedback'}.")
    if not all(points for _, points, *_ in rows):
        raise CourseError("some submissions could not be marked")


def _nbgrader(folder: Path, *arguments: str) -> int:
    command = [sys.executable, "-Wignore", "-m", "nbgrader", *arguments, "--log-level=ERROR"]
    # nbgrader runs alembic and the kernel by their names.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    return subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}).returncode
