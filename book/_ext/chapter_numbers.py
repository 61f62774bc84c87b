"""A Sphinx extension: a chapter's number is the one in its file name.

Sphinx counts chapters from 1, so a theorem's number would change whenever a chapter was added
before it.
"""

from typing import Any

from docutils import nodes
from ledger.rules import chapter_of
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def _renumber(app: Sphinx, env: BuildEnvironment) -> list[str]:
    chapters = {page: number for page in env.toc_secnumbers if (number := chapter_of(page))}
    for page, chapter in chapters.items():
        for numbers in [env.toc_secnumbers[page], *env.toc_fignumbers.get(page, {}).values()]:
            numbers.update({key: (chapter, *old[1:]) for key, old in numbers.items() if old})
        for node in [env.titles[page], *env.tocs[page].findall(nodes.reference)]:
            if node.get("secnumber"):
                node["secnumber"] = [chapter, *node["secnumber"][1:]]
    return list(chapters)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("env-get-updated", _renumber, priority=900)  # after Sphinx has counted
    return {"parallel_read_safe": True}
