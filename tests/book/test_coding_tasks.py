"""Each coding task, as the homework cuts it out of its chapter, against right and wrong answers."""

from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from homework.tasks import coding_task
from plain_book.book import read_book

from .wrong_answers import TASKS

CHAPTERS = read_book(Path(__file__).parents[2]).chapters

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:FigureCanvasAgg")]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.path.stem)
def test_two_right_answers_pass_and_two_plausible_slips_do_not(chapter):
    task = coding_task(chapter)
    names = {"__name__": "__main__"}
    plt.switch_backend("agg")
    with plt.rc_context():
        for cell in [*task.setup, task.starter, task.check, task.solution]:
            exec(cell, names)
    plt.close("all")
    score = names[task.cases].score
    assert score(names[task.function]) == 0
    assert score(names[f"solved_{task.function}"]) == 1

    answer, slips = TASKS[task.function]
    assert score(answer) == 1
    assert len(slips) == 2
    assert not [slip for slip in slips if score(partial(answer, slip=slip)) == 1]
