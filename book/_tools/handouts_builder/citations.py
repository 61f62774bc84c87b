"""The entries of the bibliography, as text."""

from pybtex.database import Entry
from pybtex.style.formatting.plain import Style


def short_citation(entry: Entry) -> str:
    names = [" ".join(map(str, person.rich_last_names)) for person in entry.persons["author"]]
    authors = f"{names[0]} *et al.*" if len(names) > 2 else " and ".join(names)
    return f"{authors} ({entry.fields['year']})"


def full_citation(entry: Entry) -> str:
    return Style().format_entry("", entry).text.render_as("text")
