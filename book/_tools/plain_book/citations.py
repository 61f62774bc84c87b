"""The entries of the bibliography, as text."""

import re

from pybtex.database import Entry
from pybtex.style.formatting.plain import Style

_MENTION = re.compile(r"(?:\{([^{}]*)\})?([^{}\s,]+)(?:\{([^{}]*)\})?")


def mentions(content: str) -> list[tuple[str, str, str]]:
    """Cut a role's content, such as ``{see}key{page 3},other``, into (before, key, after)."""
    return _MENTION.findall(content)


def in_the_sentence(entry: Entry, before: str, after: str) -> str:
    """Seibert (2019)."""
    return f"{_authors(entry)} ({_between(before, entry.fields['year'], after)})"


def in_brackets(entry: Entry, before: str, after: str) -> str:
    """Seibert, 2019. Several works can share the brackets, so the caller adds them."""
    return _between(before, f"{_authors(entry)}, {entry.fields['year']}", after)


def full_citation(entry: Entry) -> str:
    return Style().format_entry("", entry).text.render_as("text")


def _authors(entry: Entry) -> str:
    names = [" ".join(map(str, person.rich_last_names)) for person in entry.persons["author"]]
    return f"{names[0]} *et al.*" if len(names) > 2 else " and ".join(names)


def _between(before: str, text: str, after: str) -> str:
    opened = f"{before} {text}" if before else text
    return f"{opened}, {after}" if after else opened
