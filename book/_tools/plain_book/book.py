"""The numbered pages, with all that their references need."""

from dataclasses import dataclass
from pathlib import Path

from pybtex.database import BibliographyData, parse_file

from .glossary import read_terms
from .links import NoLinks
from .markdown import Translator
from .numbering import Labels, number_blocks
from .source import Page, read_pages


@dataclass
class Book:
    root: Path
    pages: list[Page]  # the front page comes first
    labels: Labels
    bibliography: BibliographyData
    terms: set[str]

    @property
    def chapters(self) -> list[Page]:
        return [page for page in self.pages if page.path.name[0].isdigit()]

    def translator(self, page: Page, links: NoLinks) -> Translator:
        return Translator(page, links, self.labels, self.bibliography, self.terms)


def read_book(root: Path, *, with_outputs: bool = False) -> Book:
    """The outputs are those that ``make notebooks`` has cached."""
    pages = read_pages(root, with_outputs)
    return Book(
        root,
        pages,
        number_blocks(pages, root),
        parse_file(root / "book/references.bib"),
        read_terms(root / "book/reference/glossary.md"),
    )
