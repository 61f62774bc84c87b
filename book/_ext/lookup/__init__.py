"""A Sphinx extension: the search finds what has a number, and shows formulas in its excerpts."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from ledger import all_claims
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

#: A name with a number, what else to say of it, its page and its anchor.
Entry = tuple[str, str, str, str]


def _in_the_book(env: BuildEnvironment) -> Iterator[Entry]:
    boxes = getattr(env, "proof_list", {})
    for page, kinds in sorted(env.toc_fignumbers.items()):
        titled = env.metadata[page].get("boxes", {})
        for kind, numbers in kinds.items():
            for anchor, parts in numbers.items():
                number = ".".join(map(str, parts))
                word = boxes[anchor]["realtype"] if anchor in boxes else kind
                name = (
                    f"Equation ({number})" if word == "displaymath" else f"{word.title()} {number}"
                )
                yield name, titled[anchor].words if anchor in titled else "", page, anchor


def _sections(env: BuildEnvironment) -> Iterator[Entry]:
    for page in env.toc_secnumbers:
        for link in env.tocs[page].findall(nodes.reference):
            if parts := link.get("secnumber"):
                word = "Section" if parts[1:] else "Chapter"
                name = f"{word} {'.'.join(map(str, parts))}"
                yield name, link.astext().replace("\\", ""), page, link["anchorname"].lstrip("#")


def _in_the_sources(env: BuildEnvironment) -> Iterator[Entry]:
    for claim in all_claims(env):
        has_box = claim["id"] in getattr(env, "proof_list", {})
        anchor = claim["id"] if has_box else f"check-{claim['id']}"
        for statement in claim["covers"]:
            source, _, name = statement.partition(" ")
            yield f"{name} of the {source}", claim["verdict"], claim["page"], anchor


def _write_entries(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        entries = [*_in_the_book(app.env), *_sections(app.env), *_in_the_sources(app.env)]
        script = f"const SCLIB_NUMBERED = {json.dumps(entries)};\n"
        Path(app.outdir, "_static", "lookup-entries.js").write_text(script, encoding="utf-8")


def _add_static_folder(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(Path(__file__).with_name("static")))


def _link_scripts(app: Sphinx, page: str, *_: object) -> None:
    if page == "search":
        for script in (app.config.mathjax_path, "lookup-entries.js", "lookup.js"):
            app.add_js_file(script, loading_method="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _add_static_folder)
    app.connect("html-page-context", _link_scripts)
    app.connect("build-finished", _write_entries)
    return {"parallel_read_safe": True}
