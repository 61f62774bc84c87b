"""What the parts of the extension share: raw LaTeX, and the site's number for a node."""

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.util import texescape


def tex(source: str) -> nodes.raw:
    return nodes.raw("", source, format="latex")


def escape(text: str) -> str:
    return texescape.escape(text, "xelatex")


def page_of(node: nodes.Element) -> str:
    while not isinstance(node, addnodes.start_of_file | nodes.document):
        node = node.parent
    return node["docname"]


def site_number(node: nodes.Element, env: BuildEnvironment) -> str:
    """Return a number such as "4.1", or "" if the site gives the node none."""
    for numbers in env.toc_fignumbers.get(page_of(node), {}).values():
        if node["ids"] and node["ids"][0] in numbers:
            return ".".join(map(str, numbers[node["ids"][0]]))
    return ""
