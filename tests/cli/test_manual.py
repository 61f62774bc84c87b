import argparse
import re
from pathlib import Path

from sclib.cli._arguments import parser

PAGE = (Path(__file__).parents[2] / "book/reference/command-line.md").read_text("utf-8")
FLAG = r"(?<![\w-])--?[a-z][a-z-]*"


def subcommands(command):
    groups = [a for a in command._actions if isinstance(a, argparse._SubParsersAction)]
    return {name: sub for group in groups for name, sub in group.choices.items()}


def actions(command):
    yield from command._actions
    for sub in subcommands(command).values():
        yield from actions(sub)


def flags(command):
    return {flag for action in actions(command) for flag in action.option_strings}


def rows(command):
    """The table rows of a command's section, by the first word of their first cell."""
    section = PAGE.split(f"\n## sclib {command}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `([\w-]+)(.*)", section, re.M))


def test_each_flag_has_a_row_under_its_command_and_no_other_has():
    for name, command in subcommands(parser()).items():
        described = {word for word in rows(name) if word.startswith("-")}
        assert described == flags(command) - {"-h", "--help"}
    assert flags(parser()) <= set(re.findall(FLAG, PAGE))


def test_each_model_lists_its_own_flags():
    models = subcommands(subcommands(parser())["bound"])
    shared = set.intersection(*map(flags, models.values()))
    for name, model in models.items():
        assert set(re.findall(FLAG, rows("bound")[name])) - shared == flags(model) - shared


def test_the_defaults_are_those_of_the_help():
    stated = [
        (action.option_strings[0], found[1])
        for action in actions(subcommands(parser())["bound"])
        if (found := re.search(r"\(default: (.*)\)", action.help or ""))
    ]
    assert stated
    for flag, default in stated:
        assert default in rows("bound")[flag].split("|")[-2].split(), flag
