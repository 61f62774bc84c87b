"""A week's notebooks in nbgrader's source form, which holds the answers and the hidden tests."""

from textwrap import indent
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from plain_book.book import Book
from plain_book.links import NoLinks
from plain_book.markdown import Translator
from plain_book.numbering import name_of
from plain_book.source import Block, Page

from .problems import draw_problem
from .problems.parts import Problem
from .tasks import CodingTask, coding_task
from .weeks import Week

POINTS_FOR_A_PART = 2
POINTS_FOR_CODE = 4
TOLERANCE = 1e-3

_RULES = """\
Replace each `YOUR CODE HERE`, and the line below it, by your answer. Hand in this file under its
own name. It will be run from the top, so choose *Restart Kernel and Run All Cells* before you do.
An error in one answer costs only that answer's points.\
"""
_HOW_TO_ANSWER = """\
Each answer is a number, or code that computes one. It must be right to one part in a thousand, so
give at least four significant digits. Logarithms are natural, unless a formula says otherwise.\
"""
_PART_TEST = """\
assert np.size({name}) == 1, "Give one number, with a decimal point and no comma."
print("Your answer is", np.float64({name}).item())
### BEGIN HIDDEN TESTS
assert np.isclose(np.float64({name}), {value!r}, rtol={tolerance}, atol=0), "This is not right."
### END HIDDEN TESTS\
"""
# nbgrader gives no points to a cell that writes a warning, and takes a last number as the points.
_CODE_TEST = """\
### BEGIN HIDDEN TESTS
import warnings

warnings.simplefilter("ignore")
### END HIDDEN TESTS
{check}
### BEGIN HIDDEN TESTS
{points} * {cases}.score({function})
### END HIDDEN TESTS\
"""


def assignment(book: Book, week: Week, seed: int) -> dict[str, NotebookNode]:
    """One notebook for each chapter from which the week sets exercises, by file name."""
    notebooks = {}
    for chapter in book.chapters:
        exercises = [block for block in chapter.blocks if block.label in week.exercises]
        if exercises:
            notebooks[chapter.path.name] = _notebook(book, chapter, exercises, seed)
    return notebooks


def _notebook(book: Book, chapter: Page, exercises: list[Block], seed: int) -> NotebookNode:
    translator = book.translator(chapter, NoLinks())
    heading = chapter.blocks[0]
    number = int(heading.number.rstrip("."))
    task = coding_task(chapter)
    cells = [
        _text(f"# Homework for chapter {number}: {heading.title}\n\n{_RULES}"),
        # So the task's imports serve the calculation, whose names cannot spoil the task.
        *_task_cells(task, translator),
        *_problem_cells(draw_problem(number, seed), translator),
    ]
    if written := [name_of(block) for block in exercises if block is not task.exercise]:
        listed = ", ".join(written)
        cells.append(_text(f"## For practice\n\nIn the book, and not for points: {listed}."))
    for position, cell in enumerate(cells, start=1):
        cell.id = f"cell-{position}"
        cell.metadata.nbgrader.setdefault("grade_id", cell.id)
    return new_notebook(cells=cells, metadata=chapter.metadata)


def _problem_cells(problem: Problem, translator: Translator) -> list[NotebookNode]:
    def markdown(text: str) -> str:
        return translator.markdown(Block("text", "homework", problem.fill(text)))

    cells = [_text(f"## A calculation\n\n{_HOW_TO_ANSWER}\n\n{markdown(problem.text)}")]
    for letter, part in zip("abc", problem.parts, strict=True):
        name = f"answer_{letter}"
        value = float(part.value)
        test = _PART_TEST.format(name=name, value=value, tolerance=TOLERANCE)
        cells += [
            _text(f"**({letter})** {markdown(part.text)} *({POINTS_FOR_A_PART} points)*"),
            _answer(f"# Give {name} a value.\n" + _secret(f"{name} = {value!r}")),
            _graded(test, name, POINTS_FOR_A_PART),
        ]
    return cells


def _task_cells(task: CodingTask, translator: Translator) -> list[NotebookNode]:
    heading = f"## Code\n\n*({POINTS_FOR_CODE} points, shared equally among the cases)*"
    setup = "\n\n".join(
        ["%%capture\n# Run this first: it imports NumPy as np, and sets up the cases.", *task.setup]
    )
    signature = task.starter.removesuffix("    ...")
    arguments = signature.partition("(")[2].partition(")")[0]
    body = f"{task.solution}\n\nreturn solved_{task.function}({arguments})"
    test = _CODE_TEST.format(
        check=task.check, points=POINTS_FOR_CODE, cases=task.cases, function=task.function
    )
    folded = {"jupyter": {"source_hidden": True}}
    return [
        _text(f"{heading}\n\n{translator.markdown(task.exercise)}"),
        new_code_cell(setup, metadata=_role(locked=True) | folded),
        _answer(signature + indent(_secret(body), "    ")),
        _graded(test, task.function, POINTS_FOR_CODE),
    ]


def _secret(code: str) -> str:
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def _text(markdown: str) -> NotebookNode:
    return new_markdown_cell(markdown, metadata=_role(locked=True))


def _answer(code: str) -> NotebookNode:
    return new_code_cell(code, metadata=_role(solution=True))


def _graded(code: str, name: str, points: int) -> NotebookNode:
    return new_code_cell(
        code, metadata=_role(locked=True, grade=True, grade_id=name, points=points)
    )


def _role(**settings: Any) -> dict[str, Any]:
    plain = {"schema_version": 3, "grade": False, "locked": False, "solution": False, "task": False}
    return {"nbgrader": plain | settings}
