"""Rewrite a block of MyST as Markdown that JupyterLab reads without an extension."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pybtex.database import BibliographyData, Entry

from .citations import in_brackets, in_the_sentence, mentions
from .links import NoLinks
from .numbering import Labels, name_of
from .questions import read_question
from .source import MYST, Block, Page

STATEMENTS = (
    "algorithm assumption corollary definition example lemma observation proposition remark theorem"
)
NUMBERED_BOXES = {"exercise", *(f"prf:{name}" for name in STATEMENTS.split())}
ADMONITIONS = {"admonition", "caution", "hint", "important", "note", "tip", "warning"}

# Code and formulas are matched too, so that nothing inside them is taken for a role or a link.
_INLINE = re.compile(
    r"\{(?P<role>[\w:-]+)\}`(?P<content>[^`]+)`"
    r"|(?P<ticks>`+).+?(?P=ticks)"
    r"|\\\$"
    r"|\$\$(?P<equation>(?:(?!\$\$).)+)\$\$ *\((?P<label>[^)$\n]+)\)(?= *(?:\n|$))"
    r"|(?P<math>\$\$.+?\$\$|\$.+?\$)"
    r"|(?<!!)\[(?P<text>(?:\$[^$]*\$|[^][$])*)\]\((?P<address>[^)\s]+)\)",
    re.DOTALL,
)
_ONLY_MYST = ("myst_", "colon_fence", "math_block_label", "footnote", "front_matter", "image")


@dataclass
class Translator:
    """For one page. It notes which works the page cites."""

    page: Page
    links: NoLinks
    labels: Labels
    bibliography: BibliographyData
    terms: set[str]
    cited: set[str] = field(default_factory=set)

    def markdown(self, block: Block) -> str:
        title = self.inline(block.title, block)
        body = self.inline(block.body, block)
        if block.kind == "text":
            result = body
        elif re.fullmatch(r"h\d", block.kind):
            result = " ".join(filter(None, ["#" * int(block.kind[1]), block.number, title]))
        elif block.kind == "figure":
            result = f"**{name_of(block)}** {body}"
        elif block.kind in NUMBERED_BOXES:
            result = _quote(f"**{name_of(block)}**" + (f" ({title})" if title else ""), body)
        elif block.kind == "question":
            result = _question(body, block)
        elif block.kind == "admonition":
            result = _quote(f"**{title}**", body)
        elif block.kind in ADMONITIONS:
            result = _quote(f"**{block.kind.capitalize()}** {title}", body)
        else:
            raise block.error(f"the export does not know the directive {{{block.kind}}}")
        _reject_myst(result, block)
        return result

    def inline(self, text: str, block: Block) -> str:
        numbers = {equation.label: equation.number for equation in block.equations}

        def replace(match: re.Match[str]) -> str:
            if match["role"]:
                return self._role(match["role"], match["content"], block)
            if match["address"]:
                return self._link(match["text"], match["address"], block)
            if match["label"] in numbers:
                return f"$$ {_one_line(match['equation'])} \\tag{{{numbers[match['label']]}}} $$"
            if match["label"]:
                raise block.error(f"the equation {match['label']} needs a blank line before it")
            if match["math"] and block.kind != "text":
                # In a quotation, JupyterLab would typeset the > at the start of each line.
                return _one_line(match["math"])
            return match[0]

        return _INLINE.sub(replace, text)

    def _role(self, role: str, content: str, block: Block) -> str:
        if role in ("cite:t", "cite:p"):
            return self._citation(role, content, block)
        if role not in ("prf:ref", "ref", "numref", "eq", "term"):
            raise block.error(f"the export does not know the role {{{role}}}")
        worded = re.fullmatch(r"(.+?)\s*<(.+)>", content, re.DOTALL)
        label = worded[2] if worded else content
        if role == "term":
            if " ".join(label.lower().split()) not in self.terms:
                raise block.error(f"the glossary has no term {label}")
            return worded[1] if worded else content
        if label not in self.labels:
            raise block.error(f"no notebook has the label {label}")
        page, target = self.labels[label]
        text = name_of(target)
        if worded and role == "numref":
            text = worded[1].replace("%s", target.number).replace("{number}", target.number)
        elif worded:
            # With no link to follow, "an exercise" needs its number.
            text = worded[1] if text == target.title else f"{worded[1]} ({text})"
        return self.links.to_block(text, self.page, page, target)

    def _citation(self, role: str, content: str, block: Block) -> str:
        works = [
            (self._cite(key, block), before, after) for before, key, after in mentions(content)
        ]
        if role == "cite:t":
            return ", ".join(in_the_sentence(*work) for work in works)
        return f"({'; '.join(in_brackets(*work) for work in works)})"

    def _cite(self, key: str, block: Block) -> Entry:
        if key not in self.bibliography.entries:
            raise block.error(f"the bibliography has no entry {key}")
        self.cited.add(key)
        return self.bibliography.entries[key]

    def _link(self, text: str, address: str, block: Block) -> str:
        parts = urlsplit(address)
        if parts.scheme:
            return f"[{text}]({address})"
        if not text:
            raise block.error(f"the link to {address} needs a text")
        target = self.page.path.parent / parts.path
        if not target.is_file():
            raise block.error(f"the link to {address} leads to no file")
        if target.suffix in (".md", ".ipynb"):
            return self.links.to_page(text, parts.path, parts.fragment)
        return f"{text} (`{target.name}` in the book's repository)"


def _one_line(tex: str) -> str:
    without_comments = re.sub(r"(?<!\\)%.*", "", tex)
    return " ".join(without_comments.split())


def _quote(heading: str, body: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in [heading, "", *body.split("\n")])


def _question(body: str, block: Block) -> str:
    try:
        question = read_question(body)
    except ValueError as error:
        raise block.error(str(error)) from None
    parts = [f"**Question {block.number}.** {question.text}"]
    for answer in question.answers:
        option = f"({answer.letter}) {answer.text}"
        parts.append(folded(option, f"**{answer.verdict}** {answer.why}"))
    return "\n\n".join(parts)


def folded(title: str, body: str) -> str:
    """Markdown is not read in a summary, but formulas are typeset there."""
    summary = re.sub(r"\$[^$]+\$|[^$]+", _summary_part, title)
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _summary_part(match: re.Match[str]) -> str:
    if match[0].startswith("$"):
        return match[0].replace("<", r"\lt ").replace(">", r"\gt ")
    before, words, after = match[0].partition(match[0].strip() or match[0])
    return before + MYST.renderInline(words) + after


def _reject_myst(markdown: str, block: Block) -> None:
    for outer in MYST.parse(markdown):
        for token in [outer, *(outer.children or [])]:
            if token.type.startswith(_ONLY_MYST) or token.info.startswith("{"):
                found = token.info or token.content
                raise block.error(f"the export does not know this {token.type}: {found}")
