"""A Sphinx extension: gather the claims of the executed notebooks, audit them, publish them."""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from docutils.parsers.rst import Directive
from jupyter_cache import get_cache
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from . import errata, pages, rules

logger = logging.getLogger(__name__)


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
    claims, due = _claims(env), rules.statements_due(env.all_docs)
    broken = rules.problems(claims, _boxes(env), due, rules.library_bounds())
    for problem in [*broken, *errata.problems(claims)]:
        logger.warning("ledger: %s", problem)
    return [page for page in env.all_docs if env.metadata[page].get("shows_claims")]


def _fill_pages(app: Sphinx, doctree: nodes.document, page: str) -> None:
    claims, boxes = _claims(app.env), _boxes(app.env)
    homes = {claim["id"]: claim["page"] for claim in claims}

    def link(claim_id: str, text: str | None = None) -> nodes.Node:
        title = nodes.Text(text or claim_id)
        if claim_id not in homes:
            return title
        anchor = f"check-{claim_id}" if app.builder.format == "html" else None
        target = claim_id if claim_id in boxes else anchor
        return make_refnode(app.builder, page, homes[claim_id], target, title)

    def link_by_number(claim: rules.Record) -> nodes.Node:
        name = claim["id"]
        if name not in boxes:
            return link(name, f"Chapter {rules.chapter_of(claim['page'])}")
        wanted, domain = pending_xref(refdomain="prf"), app.env.get_domain("prf")
        title = nodes.inline(text=name)
        return domain.resolve_xref(app.env, page, app.builder, "ref", name, wanted, title) or title

    for placeholder in list(doctree.findall(Placeholder)):
        if placeholder["page"] == "claim-errata":
            placeholder.replace_self(errata.table(claims, link_by_number))
        else:
            placeholder.replace_self(pages.ledger(claims, link))


def _write_json(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        text = json.dumps(_claims(app.env), indent=1, ensure_ascii=False, allow_nan=False)
        Path(app.outdir, "claims.json").write_text(text + "\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    for name in ("claim-ledger", "claim-errata"):
        app.add_directive(name, PageDirective)
    app.connect("doctree-read", _gather)
    app.connect("env-updated", _audit)
    app.connect("doctree-resolved", _fill_pages)
    app.connect("build-finished", _write_json)
    return {"parallel_read_safe": True}
