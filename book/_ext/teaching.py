"""A Sphinx extension: the directives ``question`` and ``slide``.

An answer is a fold that opens to its explanation, so a self-test needs no script. In print, the
explanations follow the last question. A slide is for ``make slides``, and the page leaves it out.
"""

from typing import Any

from docutils import nodes
from plain_book.questions import read_question
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective


class Slide(SphinxDirective):
    has_content = True
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        return []


class Question(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        try:
            question = read_question("\n".join(self.content))
        except ValueError as error:
            raise self.error(str(error)) from None
        number = self.env.new_serialno("question") + 1
        box = nodes.container(classes=["sclib-question"], ids=[f"question-{number}"])
        box += self._paragraph(f"**Question {number}.** {question.text}")
        for answer in question.answers:
            option = self._paragraph(f"({answer.letter}) {answer.text}")
            why = self._paragraph(f"**{answer.verdict}** {answer.why}")
            name = f"{number} ({answer.letter})"
            box += nodes.container("", option, why, answer=name, is_right=answer.is_right)
        return [box]

    def _paragraph(self, text: str) -> nodes.paragraph:
        words, _ = self.state.inline_text(text, self.lineno)
        return nodes.paragraph("", "", *words)


class HideExplanations(SphinxPostTransform):
    default_priority = 400

    def run(self, **kwargs: Any) -> None:
        answers = [node for node in self.document.findall(nodes.container) if "answer" in node]
        for answer in answers:
            option, why = answer.children
            if self.app.builder.format == "html":
                kind = "sclib-right" if answer["is_right"] else "sclib-wrong"
                fold = [_html(f'<details class="{kind}"><summary>'), *option.children]
                answer.replace_self([*fold, _html("</summary>"), why, _html("</details>")])
                continue
            section = answer.parent.parent
            if not section.next_node(nodes.rubric):
                section += nodes.rubric(text="Answers")
            section += nodes.paragraph("", f"{answer['answer']} ", *why.children)
            answer.replace_self(option)


def _html(source: str) -> nodes.raw:
    return nodes.raw("", source, format="html")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("question", Question)
    app.add_directive("slide", Slide)
    app.add_post_transform(HideExplanations)
    return {"parallel_read_safe": True}
