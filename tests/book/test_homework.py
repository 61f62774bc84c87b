"""From a seed to marks, through nbgrader."""

import csv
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


def hand_in(course, student, answers, edit=lambda cell: None):
    notebook = nbformat.read(course / "release" / WEEK / NOTEBOOK, as_version=4)
    blanks = [cell for cell in notebook.cells if STUB.search(cell.source)]
    for cell, answer in zip(blanks, answers, strict=False):
        cell.source = STUB.sub(lambda _, answer=answer: answer, cell.source)
    for cell in notebook.cells:
        edit(cell)
    folder = course / "submitted" / student / WEEK
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / NOTEBOOK)
    return folder / NOTEBOOK


def numbers(seed):
    parts = draw_problem(4, seed).parts
    return [
        f"answer_{letter} = {part.value:.4g}" for letter, part in zip("abc", parts, strict=True)
    ]


def remove_test(cell):
    if cell.metadata.nbgrader.grade:
        cell.source = "2"


def test_right_wrong_and_crashing_submissions_get_their_points(course, tmp_path, capsys):
    course = shutil.copytree(course, tmp_path / "course")
    first, second, third = numbers(SEED)
    hand_in(course, "right", [first, second, third, "np.log(0)\n    " + INFLUENCES.format("max")])
    hand_in(
        course, "wrong", [first, f"{second} * 1.01", "answer_c = np.nan", INFLUENCES.format("mean")]
    )
    hand_in(course, "crashing", ["answer_a = 1 / 0", "answer_b = (", third, "return F[0]"])
    hand_in(course, "last-year", numbers(SEED + 1), edit=remove_test)
    misnamed = hand_in(course, "misnamed", [first])
    misnamed.rename(misnamed.with_name("mine.ipynb"))
    hand_in(course, "damaged", []).write_text("{")

    with pytest.raises(SystemExit, match="some submissions could not be marked"):
        main(["mark", str(course), WEEK])
    with (course / "marks.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == WEEK]
    marks = {row["student_id"]: float(row["score"]) for row in rows}
    # Taking the mean passes three of the six cases: those in which the other variables never matter.
    expected = {"right": 10, "wrong": 2 + 4 * 3 / 6, "crashing": 2, "last-year": 0}
    assert {name: marks[name] for name in expected} == pytest.approx(expected)
    said = capsys.readouterr().out
    assert "right: 10 of 10" in said and "damaged: not marked" in said
    assert f"lacks {NOTEBOOK}" in said


def test_the_students_copies_hold_no_answer(course):
    released = sorted(course.glob("release/*/*.ipynb"))
    assert len({path.parent for path in released}) == 13 + 3 + 4
    assert len({path.name for path in released}) == 23
    for path in released:
        text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
        assert len(STUB.findall(text)) == 4
        assert not re.findall(r"solved_|BEGIN|HIDDEN|assert abs\(float|@[a-zA-Z]|\{[\w:]+\}`", text)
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
