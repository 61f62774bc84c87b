"""A question of a self-test: its text, and a task list of answers with their explanations."""

import re
from dataclasses import dataclass
from string import ascii_lowercase


@dataclass(frozen=True)
class Answer:
    letter: str
    is_right: bool
    text: str
    why: str

    @property
    def verdict(self) -> str:
        return "Right." if self.is_right else "Not quite."


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[Answer]


def read_question(body: str) -> Question:
    text, *items = re.split(r"(?m)^- (?=\[[ x]\] )", body)
    answers = []
    for letter, item in zip(ascii_lowercase, items, strict=False):
        option, _, why = item[len("[x] ") :].partition("\n\n")
        if not why.strip():
            raise ValueError(f"the answer ({letter}) needs an explanation, after a blank line")
        answers.append(Answer(letter, item.startswith("[x]"), _one_line(option), _one_line(why)))
    if len(answers) < 2 or sum(answer.is_right for answer in answers) != 1:
        raise ValueError("a question needs one answer marked [x], and others marked [ ]")
    return Question(_one_line(text), answers)


def _one_line(text: str) -> str:
    return " ".join(text.split())
