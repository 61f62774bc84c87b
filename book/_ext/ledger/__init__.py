"""A Sphinx extension: gather the claims of the executed notebooks, audit them, publish them."""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from docutils.parsers.rst import Directive
from jupyter_cache import get_cache
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from . import pages, rules

logger = logging.getLogger(__name__)

_PAGES = {"claim-ledger": pages.ledger, "claim-errata": pages.errata}


class Placeholder(nodes.General, nodes.Element):
    """Stands for a page's content until every notebook has been read."""


class PageDirective(Directive):
    def run(self) -> list[nodes.Node]:
        env = self.state.document.settings.env
        env.metadata[env.docname]["shows_claims"] = True
        return [Placeholder(page=self.name)]


def _executed(env: BuildEnvironment, page: str) -> nbformat.NotebookNode:
    config = env.mystnb_config  # type: ignore[attr-defined]
    notebook = nbformat.read(Path(config.output_folder, f"{page}.ipynb"), as_version=4)
    if config.execution_mode == "cache":
        # On a cache hit, MyST-NB writes this file without its outputs.
        _, notebook = get_cache(config.execution_cache_path).merge_match_into_notebook(notebook)
    return notebook


def _gather(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a page's claims with its metadata, which Sphinx drops when the page changes."""
    page = app.env.docname
    if Path(app.env.doc2path(page)).suffix != ".ipynb":
        return
    app.env.metadata[page]["claims"] = [
        {"id": record["id"], "page": page, **record}
        for cell in _executed(app.env, page).cells
        for output in cell.get("outputs", [])
        if (record := output.get("metadata", {}).get("sclib_claim"))
    ]


def _claims(env: BuildEnvironment) -> list[rules.Record]:
    return [c for page in sorted(env.all_docs) for c in env.metadata[page].get("claims", [])]


def _boxes(env: BuildEnvironment) -> dict[str, str]:
    boxes = getattr(env, "proof_list", {})
    return {label: box["docname"] for label, box in boxes.items() if not box["nonumber"]}


def _audit(app: Sphinx, env: BuildEnvironment) -> list[str]:
    due = rules.statements_due(env.all_docs)
    for problem in rules.problems(_claims(env), _boxes(env), due, rules.library_bounds()):
        logger.warning("ledger: %s", problem)
    return [page for page in env.all_docs if env.metadata[page].get("shows_claims")]


def _fill_pages(app: Sphinx, doctree: nodes.document, page: str) -> None:
    claims = _claims(app.env)
    homes = {claim["id"]: claim["page"] for claim in claims}
    boxes = _boxes(app.env)

    def link(claim_id: str) -> nodes.Node:
        if claim_id not in homes:
            return nodes.Text(claim_id)
        target = app.builder.get_relative_uri(page, homes[claim_id])
        anchor = f"#{claim_id}" if claim_id in boxes else ""
        return nodes.reference("", claim_id, internal=True, refuri=target + anchor)

    for placeholder in list(doctree.findall(Placeholder)):
        placeholder.replace_self(_PAGES[placeholder["page"]](claims, link))


def _write_json(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        text = json.dumps(_claims(app.env), indent=1, ensure_ascii=False, allow_nan=False)
        Path(app.outdir, "claims.json").write_text(text + "\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    for name in _PAGES:
        app.add_directive(name, PageDirective)
    app.connect("doctree-read", _gather)
    app.connect("env-updated", _audit)
    app.connect("doctree-resolved", _fill_pages)
    app.connect("build-finished", _write_json)
    return {"parallel_read_safe": True}
