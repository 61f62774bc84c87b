"""Notebook cells on paper."""

from bs4 import BeautifulSoup
from docutils import nodes

from .markup import escape, tex


def drop_folded_code(book: nodes.document) -> None:
    for cell in list(book.findall(nodes.container)):
        if cell.get("hide_mode") in ("input", "input+output", "all"):
            cell.children = [part for part in cell if part["nb_element"] != "cell_code_source"]


def shrink_plots(book: nodes.document) -> None:
    """Bring a plot's lettering, which is sized for a screen, down to that of the text."""
    for image in book.findall(nodes.image):
        if image.parent.get("mime_type") and not {"width", "height"} & image.attributes.keys():
            image.setdefault("scale", 75)


def typeset_claims(book: nodes.document) -> None:
    """Replace each claim's output by the content of its table on the site."""
    for html in list(book.findall(nodes.raw)):
        if html.parent.get("mime_type") == "text/html" and "sclib-claim" in html.astext():
            html.parent.parent.replace_self(tex(_claim(html.astext())))


def _claim(html: str) -> str:
    table = BeautifulSoup(html, "html.parser")
    name, *status = table.select("caption")[0].stripped_strings
    lines = [rf"\begin{{bookclaim}}{{{escape(name)}}}{{{escape(' '.join(status))}}}"]
    for row in table.select("tr"):
        kind, text, *findings = map(escape, row.stripped_strings)
        lines.append(rf"\bookstep{{{kind}}}{{{text}}}{{{' '.join(findings)}}}")
    return "\n".join([*lines, r"\end{bookclaim}"])
