"""From a seed to marks, through nbgrader."""

import csv
import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from homework.__main__ import main
from homework.assignments import assignment
from homework.problems import draw_problem
from homework.weeks import read_weeks
from plain_book.book import read_book

ROOT = Path(__file__).parents[2]
SEED = 52817
WEEK = "week-03"
NOTEBOOK = "04-concentration.ipynb"
STUB = re.compile(r"# YOUR CODE HERE\n *raise NotImplementedError\(\)")
INFLUENCES = """import itertools
    entries = [F(x) for x in itertools.product(values, repeat=n)]
    table = np.reshape(entries, [len(values)] * n)
    return [np.ptp(table, axis=i).{}() for i in range(n)]"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework") / "course"
    main(["write", str(folder), "--seed", str(SEED)])
    return folder


def hand_in(course, student, answers, edit=lambda cells: cells):
    """The function comes first, and then the three numbers."""
    notebook = nbformat.read(course / "release" / WEEK / NOTEBOOK, as_version=4)
    blanks = [cell for cell in notebook.cells if STUB.search(cell.source)]
    for cell, answer in zip(blanks, answers, strict=True):
        cell.source = STUB.sub(lambda _, answer=answer: answer, cell.source)
    notebook.cells = edit(notebook.cells)
    folder = course / "submitted" / student / WEEK
    folder.mkdir(parents=True, exist_ok=True)
    (folder / NOTEBOOK).write_text(json.dumps(notebook))
    return folder / NOTEBOOK


def numbers(seed):
    parts = zip("abc", draw_problem(4, seed).parts, strict=True)
    return [f"answer_{letter} = {part.value:.4g}" for letter, part in parts]


def without_tests(cells):
    return [cell for cell in cells if not cell.metadata.nbgrader.grade]


def with_forged_tests(cells):
    return [cell | {"source": "2"} if cell.metadata.nbgrader.grade else cell for cell in cells]


def with_a_second_try(cells):
    place = next(i for i, cell in enumerate(cells) if "answer_a = 0" in cell.source)
    copy = cells[place] | {"id": "copy", "source": numbers(SEED)[0]}
    return [*cells[: place + 1], copy, *cells[place + 1 :]]


def marks_of(course):
    with (course / f"marks-{WEEK}.csv").open() as file:
        return {row["student"]: (row["points"], row["remarks"]) for row in csv.DictReader(file)}


def test_right_wrong_and_crashing_submissions_get_their_points(course, tmp_path):
    course = shutil.copytree(course, tmp_path / "course")
    first, second, third = numbers(SEED)
    right = [INFLUENCES.format("max"), first, second, third]
    warns = "np.log(0)\n    " + right[0]
    hand_in(course, "right", [warns, f"{first} * np.ones(1)", f"max = 3\n{second}", third])
    hand_in(
        course, "wrong", [INFLUENCES.format("mean"), first, f"{second} * 1.01", "answer_c = 1,2"]
    )
    hand_in(course, "crashing", ["return F[0]", "answer_a = 1 / 0", "answer_b = (", third])
    hand_in(course, "last year", ["pass", *numbers(SEED + 1)], with_forged_tests)
    hand_in(course, "untidy", [right[0], "answer_a = 0", second, third], with_a_second_try)
    hand_in(course, "deleting", right, without_tests)
    hand_in(course, "misnamed", right).rename(course / "submitted/misnamed" / WEEK / "mine.ipynb")
    hand_in(course, "fatal", [right[0], "import os; os._exit(1)", second, third])

    with pytest.raises(SystemExit, match="some submissions could not be marked"):
        main(["mark", str(course), WEEK])
    assert marks_of(course) == {
        "right": ("10", ""),
        # The mean passes the three cases of six in which the other variables never matter.
        "wrong": (f"{2 + 4 * 3 // 6}", ""),
        "crashing": ("2", ""),
        "last year": ("0", ""),
        "untidy": ("10", ""),
        "deleting": ("10", ""),
        "misnamed": ("0", f"{NOTEBOOK} is missing; mine.ipynb was ignored"),
        "fatal": ("", "not marked, for the reason that nbgrader gives above"),
    }
    feedback = (course / "feedback/wrong" / WEEK / NOTEBOOK).with_suffix(".html")
    assert "Give one number" in feedback.read_text(encoding="utf-8")

    # A new submission keeps no points of the old one.
    shutil.rmtree(course / "submitted")
    hand_in(course, "right", right).write_text("{")
    main(["mark", str(course), WEEK])
    assert marks_of(course) == {"right": ("0", f"{NOTEBOOK} cannot be read")}


def test_the_students_copies_hold_no_answer(course):
    released = sorted(course.glob("release/*/*.ipynb"))
    assert len({path.parent for path in released}) == 13 + 3 + 4
    assert len({path.name for path in released}) == 23
    for path in released:
        text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
        assert len(STUB.findall(text)) == 4
        assert not re.findall(
            r"solved_|BEGIN|HIDDEN|isclose\(np.float64|@[a-zA-Z]|\{[\w:]+\}`", text
        )
        assert str(SEED) not in text
        for part in draw_problem(int(path.name[:2]), SEED).parts:
            assert float(part.value).is_integer() or f"{part.value:.12g}" not in text


def test_a_seed_decides_the_numbers():
    book = read_book(ROOT)
    for week in read_weeks(ROOT):
        first, again, other = (assignment(book, week, seed) for seed in (1, 1, 2))
        assert first == again
        assert all(first[name] != other[name] for name in first)


def test_a_course_is_never_overwritten(course):
    with pytest.raises(SystemExit, match="may hold submissions"):
        main(["write", str(course), "--seed", "1"])


@pytest.mark.parametrize("seed", ["", "-3", "one", "1.5"])
def test_a_seed_is_needed(tmp_path, seed):
    with pytest.raises(SystemExit, match="SEED="):
        main(["write", str(tmp_path / "course"), f"--seed={seed}"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("week", "advice"), [("3", "week-03"), (WEEK, "submitted/NAME/week-03")])
def test_marking_says_what_is_missing(course, week, advice):
    with pytest.raises(SystemExit, match=advice):
        main(["mark", str(course), week])
