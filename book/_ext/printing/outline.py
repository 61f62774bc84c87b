"""The order of the printed book: preface, parts, chapters and bibliography, and their numbers."""

from docutils import nodes
from sphinx import addnodes
from sphinx.builders.latex.nodes import thebibliography
from sphinx.environment import BuildEnvironment
from sphinxcontrib.bibtex.nodes import bibliography

from .markup import escape, page_of, site_number, tex

_BIBLIOGRAPHY = "% The bibliography"


def arrange(book: nodes.document, env: BuildEnvironment) -> None:
    front = book.next_node(nodes.section)
    parts = [
        part
        for part in book.findall(nodes.compound)
        if "toctree-wrapper" in part["classes"] and page_of(part) == book["docname"]
    ]
    toctrees = env.get_doctree(book["docname"]).findall(addnodes.toctree)
    for part, toctree in zip(parts, toctrees, strict=True):
        if toctree.get("caption"):
            part.insert(0, tex(rf"\bookpart{{{escape(toctree['caption'])}}}"))
    for page in book.findall(addnodes.start_of_file):
        number = env.toc_secnumbers.get(page["docname"], {}).get("")
        page.insert(0, tex(rf"\booknumbered{{{number[0]}}}" if number else r"\bookunnumbered"))

    # Sphinx drops the front page's title, and would make a chapter of each of its sections.
    for part in parts:
        part.parent.remove(part)
    title, *text = front.children
    preface = nodes.section("", nodes.title(text="Preface"), *text, ids=["preface"])
    front[:] = [title, tex(r"\bookunnumbered"), preface, *parts]


def number_captions(book: nodes.document, env: BuildEnvironment) -> None:
    """Outside the numbered chapters, LaTeX would count on from the last of them."""
    for kind in (nodes.figure, nodes.table):
        for node in list(book.findall(kind)):
            if number := site_number(node, env):
                setting = tex(rf"\renewcommand{{\the{kind.__name__}}}{{{number}}}")
                node.parent.insert(node.parent.index(node), setting)


def mark_bibliography(book: nodes.document) -> None:
    entries = book.next_node(bibliography)
    if entries is not None:
        entries.parent.insert(entries.parent.index(entries), tex(_BIBLIOGRAPHY))


def restore_bibliography(book: nodes.document) -> None:
    """Sphinx moves the entries to the end of the book, and leaves their heading behind."""
    mark = next((raw for raw in book.findall(nodes.raw) if raw.astext() == _BIBLIOGRAPHY), None)
    entries = book.next_node(thebibliography)
    if mark is not None and entries is not None:
        entries.parent.remove(entries)
        mark.replace_self(entries)
