"""A block of the book as HTML elements, with its formulas left for MathJax."""

import re
from dataclasses import replace
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from plain_book.markdown import Translator
from plain_book.questions import read_question
from plain_book.source import Block


def _for_mathjax(tex: str, options: dict[str, Any]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_for_mathjax)


def inline(text: str, block: Block, translator: Translator) -> str:
    return _keep_punctuation(_MARKDOWN.renderInline(translator.inline(text, block)))


def elements(block: Block, translator: Translator) -> list[Tag]:
    """Its paragraphs, displays, lists and tables."""
    return _parsed(translator.inline(block.body, block))


def talking_points(slide: Block, translator: Translator) -> list[Tag]:
    """A reference to an equation, alone on its line, stands for that equation."""

    def display(match: re.Match[str]) -> str:
        page, equation = translator.labels.get(match[1], (None, None))
        text = "\n".join(block.body for block in page.blocks) if page else ""
        found = re.search(rf"\$\$((?:(?!\$\$).)+)\$\$ *\({match[1]}\)", text, re.DOTALL)
        if not (found and equation):
            raise slide.error(f"no equation has the label {match[1]}")
        return f"$${found[1]}\\tag{{{equation.number}}}$$"

    body = re.sub(r"(?m)^\{eq\}`([\w-]+)`$", display, slide.body)
    return elements(replace(slide, body=body), translator)


def question(block: Block, translator: Translator) -> list[Tag]:
    asked = read_question(block.body)
    parts = [f"<p>{inline(asked.text, block, translator)}</p>"]
    for answer in asked.answers:
        kind = "sclib-right" if answer.is_right else "sclib-wrong"
        option = inline(f"({answer.letter}) {answer.text}", block, translator)
        why = inline(f"**{answer.verdict}** {answer.why}", block, translator)
        parts.append(f'<details class="{kind}" name="{block.cell_id}">')
        parts.append(f"<summary>{option}</summary><p>{why}</p></details>")
    return _parsed(f'<div class="sclib-question">{"".join(parts)}</div>')


def _keep_punctuation(html: str) -> str:
    """A line could otherwise begin with the comma that follows a formula."""
    formula = r'(\(?)(<span class="math inline">)([^<]*)</span>([.,;:?)]+)'
    return re.sub(formula, r"\2\1\3\4</span>", html)


def _parsed(markdown: str) -> list[Tag]:
    soup = BeautifulSoup(_keep_punctuation(_MARKDOWN.render(markdown)), "html.parser")
    return [child for child in soup.children if isinstance(child, Tag)]
