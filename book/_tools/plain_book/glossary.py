"""The terms that the book's glossary defines."""

from pathlib import Path

from .source import MYST


def read_terms(path: Path) -> set[str]:
    """In lower case, since Sphinx finds a term in either. A definition's lines are indented."""
    tokens = MYST.parse(path.read_text(encoding="utf-8"))
    glossaries = [token.content for token in tokens if token.info.strip() == "{glossary}"]
    lines = [line for glossary in glossaries for line in glossary.splitlines()]
    return {line.strip().lower() for line in lines if line and not line.startswith((" ", ":"))}
