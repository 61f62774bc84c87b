"""The weeks of the courses, as the syllabus lists them."""

import re
from dataclasses import dataclass
from pathlib import Path

_COURSES = {"Thirteen weeks": "week", "Four weeks": "short"}


@dataclass(frozen=True)
class Week:
    name: str  # such as week-03, week-A or short-2
    exercises: list[str]  # their labels


def read_weeks(root: Path) -> list[Week]:
    syllabus = (root / "book/reference/syllabus.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"(?ms)^## (.+?)$(.*?)(?=^## |\Z)", syllabus))
    return [
        Week(
            f"{prefix}-{number.zfill(2) if prefix == 'week' and number.isdigit() else number}",
            re.findall(r"<(ex-[\w-]+)>", row),
        )
        for heading, prefix in _COURSES.items()
        for number, row in re.findall(r"(?m)^\| (\d+|[A-Z]) \|(.*)", sections[heading])
    ]
