"""A program for one release must run on the next, so the API changes only on purpose."""

import inspect
from pathlib import Path

from .surface import members, parameters


def line(module, name, value):
    found = parameters(value)
    return f"{module}.{name}{'' if found is None else inspect.Signature(found)}"


def test_the_public_names_and_signatures_are_those_on_record():
    recorded = Path(__file__).with_name("public-names.txt").read_text().splitlines()
    assert [line(*member) for member in members()] == recorded
