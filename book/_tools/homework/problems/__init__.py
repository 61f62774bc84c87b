"""One calculation for each chapter, in three parts, none of which needs another's answer."""

from . import beyond, case_studies, frameworks, tools
from .parts import Dice, Problem

PROBLEMS = tools.PROBLEMS | frameworks.PROBLEMS | case_studies.PROBLEMS | beyond.PROBLEMS


def draw_problem(chapter: int, seed: int) -> Problem:
    return PROBLEMS[chapter](Dice(seed, chapter))
