"""The five questions of each chapter, in the notebooks and on the site."""

import re
from collections import Counter
from pathlib import Path

import pytest
from plain_book.book import read_book
from plain_book.questions import read_question
from playwright.sync_api import expect

CHAPTERS = read_book(Path(__file__).parents[2]).chapters
each_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda page: page.path.stem)


def questions_of(chapter):
    return [read_question(block.body) for block in chapter.blocks if block.kind == "question"]


@each_chapter
def test_a_chapter_has_five_questions_with_two_wrong_answers_each(chapter):
    assert [len(question.answers) >= 3 for question in questions_of(chapter)] == [True] * 5


def test_neither_its_place_nor_its_length_gives_the_right_answer_away():
    asked = [question.answers for chapter in CHAPTERS for question in questions_of(chapter)]
    guesses = Counter()
    for answers in asked:
        guesses.update(answer.letter for answer in answers if answer.is_right)
        guesses["longest"] += max(answers, key=lambda answer: len(answer.text)).is_right
        guesses["shortest"] += min(answers, key=lambda answer: len(answer.text)).is_right
    assert max(guesses.values()) < 0.45 * len(asked), guesses


@each_chapter
def test_the_slides_quote_only_numbers_and_displays_that_the_chapter_has(chapter):
    def parts(blocks):
        text = " ".join(block.body for block in blocks if block.kind != "code").replace("{,}", ",")
        displays = {"".join(tex.split()) for tex in re.findall(r"(?s)\$\$(.+?)\$\$", text)}
        return displays | set(re.findall(r"\d[\d,.]*\d", text))

    slides = [block for block in chapter.blocks if block.kind == "slide"]
    rest = [block for block in chapter.blocks if block.kind not in ("slide", "question")]
    assert len(slides) >= 5
    assert parts(slides) - parts(rest) == set()


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("Why?\n\n- [x] So.\n\n  Yes.", "others marked"),
        ("Why?\n\n- [ ] So.\n\n  No.\n- [ ] Thus.\n\n  No.", "one answer marked"),
        ("Why?\n\n- [x] So.\n\n  Yes.\n- [x] Thus.\n\n  Yes.", "one answer marked"),
        ("Why?\n\n- [x] So.\n\n  Yes.\n- [ ] Thus.", r"\(b\) needs an explanation"),
    ],
)
def test_a_faulty_question_is_refused(body, fault):
    with pytest.raises(ValueError, match=fault):
        read_question(body)


@pytest.mark.slow
def test_an_answer_opens_by_keyboard_without_a_script_and_shows_nothing_before(new_reader):
    [question, *_] = questions_of(CHAPTERS[4])
    with new_reader(java_script_enabled=False) as reader:
        page = reader.open(f"book/{CHAPTERS[4].path.stem}")
        folds = page.locator("#question-1 > details").all()
        assert len({fold.evaluate("one => getComputedStyle(one).border") for fold in folds}) == 1
        for fold, answer in zip(folds, question.answers, strict=True):
            expect(fold.locator("p")).to_be_hidden()
            fold.locator("summary").press("Enter")
            expect(fold.locator("p")).to_be_visible()
            expect(fold.locator("p")).to_contain_text(answer.verdict)
