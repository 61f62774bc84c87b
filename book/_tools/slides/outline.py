"""Choose what a lecture shows of a chapter, in the chapter's order."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from math import ceil

from bs4 import Tag
from plain_book.markdown import Translator
from plain_book.numbering import name_of
from plain_book.source import Block
from sliders import table_of

from . import rendering

_SUMMARY = "What to remember"
_MOST_ROWS = 7
_TABLE_MARK = "(table)"  # ends a slide that introduces the next table


@dataclass
class Slide:
    kind: str  # points, figure, box, table or question
    section: str
    title: str
    content: list[Tag] = field(default_factory=list)
    figure: dict[str, str] = field(default_factory=dict)
    proof_title: str = ""
    proof: list[Tag] = field(default_factory=list)
    notes: list[Tag] = field(default_factory=list)  # the prose that follows it


def outline(translator: Translator) -> list[Slide]:
    lecture = _Lecture(translator)
    for block in _taught(translator.page.blocks):
        lecture.add(block)
    return lecture.slides


def _taught(blocks: list[Block]) -> Iterator[Block]:
    """All before the notes, less the starred and the optional sections."""
    skipping = ""
    for block in blocks:
        if block.kind == "h2" and block.title == "Notes":
            return
        if block.kind in ("h2", "h3") and (not skipping or block.kind <= skipping):
            is_detour = "★" in block.title or block.title.startswith("Optional")
            skipping = block.kind if is_detour else ""
        if not skipping:
            yield block


def _awaits_table(slide: Slide) -> bool:
    return bool(slide.content) and slide.content[-1].text == _TABLE_MARK


class _Lecture:
    def __init__(self, translator: Translator) -> None:
        self.slides: list[Slide] = []
        self._translator = translator
        self._section = ""
        self._heading = ""
        self._last_box = ""
        self._spare_notes: list[Tag] = []
        self._last_code = Block("code", "")

    def add(self, block: Block) -> None:
        title = self._inline(block.title, block)
        if block.kind in ("h2", "h3"):
            self._heading = title
            if block.kind == "h2":
                self._section = f"{block.number} {title}"
        elif block.kind == "slide":
            self._new("points", title).content = rendering.talking_points(block, self._translator)
        elif block.kind.startswith("prf:"):
            slide = self._new("box", name_of(block) + (f" ({title})" if title else ""))
            slide.content = rendering.elements(block, self._translator)
            self._last_box = name_of(block)
        elif block.kind == "question":
            slide = self._new("question", f"Question {block.number}")
            slide.content = rendering.question(block, self._translator)
        elif block.kind == "figure":
            self._add_figure(block)
        elif block.kind == "code":
            self._add_computed_tables(block)
        elif block.kind == "text":
            self._add_text(block)

    def _inline(self, text: str, block: Block) -> str:
        return rendering.inline(text, block, self._translator)

    def _new(self, kind: str, title: str) -> Slide:
        if self.slides and _awaits_table(self.slides[-1]):
            raise self._last_code.error(f"no table follows the slide {self.slides[-1].title!r}")
        self.slides.append(Slide(kind, self._section, title, notes=self._spare_notes))
        self._spare_notes = []
        return self.slides[-1]

    def _add_figure(self, block: Block) -> None:
        outputs = self._last_code.outputs
        pictures = [one.data["image/png"] for one in outputs if "image/png" in one.get("data", {})]
        if len(pictures) != 1:
            raise block.error(f"a figure needs one picture, and this cell shows {len(pictures)}")
        self._new("figure", name_of(block)).figure = {
            "picture": pictures[0],
            "alt": block.alt,
            "caption": self._inline(block.body, block),
            "table": table_of(outputs),
        }

    def _add_computed_tables(self, block: Block) -> None:
        self._last_code = block
        for output in block.outputs:
            if text := output.get("data", {}).get("text/markdown"):
                self._add_text(replace(block, kind="text", body=text))

    def _add_text(self, block: Block) -> None:
        """A proof ends with its sign, and the working of an example with its cell."""
        in_proof = False
        for element in rendering.elements(block, self._translator):
            opening = element.em.text if element.em and element.next_element is element.em else ""
            if opening.startswith(("Proof", "Working")):
                in_proof = True
                self._begin_proof(element, opening.rstrip("."))
            if in_proof:
                self.slides[-1].proof.append(element)
                in_proof = "∎" not in element.text
            elif element.name == "table":
                self._add_table(element)
            elif self._heading == _SUMMARY and element.name in ("ul", "ol"):
                self._new("points", _SUMMARY).content = [element]
            elif self.slides and not element.pre:  # nobody reads a folded listing aloud
                self.slides[-1].notes.append(element)

    def _add_table(self, table: Tag) -> None:
        rows = [row.extract() for row in table.select("tbody tr")]
        per_slide = ceil(len(rows) / ceil(len(rows) / _MOST_ROWS))
        title, lead_in = self._introduction()
        for first in range(0, len(rows), per_slide):
            part = copy(table)
            part.select("tbody")[0].extend(rows[first : first + per_slide])
            self._new("table", title + (", continued" if first else "")).content = [*lead_in, part]

    def _introduction(self) -> tuple[str, list[Tag]]:
        """The title and the words for a table. A slide that supplies them gives way to it."""
        if not (self.slides and _awaits_table(self.slides[-1])):
            return self._heading, []
        slide = self.slides.pop()
        self._spare_notes = slide.notes
        return slide.title, slide.content[:-1]

    def _begin_proof(self, element: Tag, opening: str) -> None:
        slide = self.slides[-1]
        of_box = f"{opening} {'of' if opening == 'Proof' else 'for'} {self._last_box}"
        slide.proof_title = opening if " of " in opening else of_box
        if slide.proof:
            raise self._last_code.error(f"put a slide before the {slide.proof_title}")
        assert element.em
        element.em.decompose()
