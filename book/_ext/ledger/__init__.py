"""A Sphinx extension: gather the claims of the executed notebooks, audit them, publish them."""

import json
from collections.abc import Iterator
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

from . import errata, folds, notebooks, pages, rules, standard

logger = logging.getLogger(__name__)

# These need no claim of their own. The first claim that relies on one holds its fingerprint.
_ASSERTING_NOTHING = ("assumption", "definition", "remark")


class Placeholder(nodes.General, nodes.Element):
    """Stands for a page's content until every notebook has been read."""


class PageDirective(Directive):
    def run(self) -> list[nodes.Node]:
        env = self.state.document.settings.env
        env.metadata[env.docname]["shows_claims"] = True
        return [Placeholder(page=self.name)]


def executed(env: BuildEnvironment, notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    cache = get_cache(env.mystnb_config.execution_cache_path)  # type: ignore[attr-defined]
    return cache.merge_match_into_notebook(notebook)[1]


def _is_audited(env: BuildEnvironment, page: str) -> bool:
    return env.config.ledger_only_page in ("", page)


def _gather(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a page's claims with its metadata, which Sphinx drops when the page changes."""
    page = app.env.docname
    path = Path(app.env.doc2path(page))
    if path.suffix != ".ipynb" or not _is_audited(app.env, page):
        return
    notebook = nbformat.read(path, as_version=4)
    boxes = {box.label: box for box in notebooks.boxes(notebook)}
    app.env.metadata[page] |= {
        "boxes": boxes,
        "tautologies": notebooks.tautologies(notebook),
        "claims": [
            {"id": record["id"], "page": page, **record, "printed": standard.printed(record, boxes)}
            for record in notebooks.claims(executed(app.env, notebook))
        ],
    }


def all_claims(env: BuildEnvironment) -> list[rules.Record]:
    return [c for page in sorted(env.all_docs) for c in env.metadata[page].get("claims", [])]


def _boxes(env: BuildEnvironment) -> dict[str, str]:
    """Map the label of each box that asserts something to its page."""
    return {
        label: box["docname"]
        for label, box in getattr(env, "proof_list", {}).items()
        if not box["nonumber"] and box["realtype"] not in _ASSERTING_NOTHING
    }


def _page_problems(env: BuildEnvironment, page: str) -> Iterator[str]:
    gathered = env.metadata[page]
    claims = gathered.get("claims", [])
    # Sphinx says which boxes the page has, so that none can slip past our reading of the source.
    boxes = {
        label: gathered.get("boxes", {}).get(label)
        for label, box in getattr(env, "proof_list", {}).items()
        if box["docname"] == page
    }
    yield from standard.box_problems(page, claims, boxes)
    yield from standard.claim_problems(page, claims, gathered.get("tautologies", []))


def _book_problems(env: BuildEnvironment) -> Iterator[str]:
    claims = all_claims(env)
    due = rules.statements_due(env.all_docs)
    yield from rules.problems(claims, _boxes(env), due, rules.library_bounds())
    yield from standard.recall_problems(claims)
    yield from errata.problems(claims)


def _audit(app: Sphinx, env: BuildEnvironment) -> list[str]:
    audited = [page for page in sorted(env.all_docs) if _is_audited(env, page)]
    problems = [problem for page in audited for problem in _page_problems(env, page)]
    if not env.config.ledger_only_page:
        problems += _book_problems(env)
    for problem in problems:
        logger.warning("ledger: %s", problem)
    return [page for page in env.all_docs if env.metadata[page].get("shows_claims")]


def _read_again(app: Sphinx, *_: Any) -> list[str]:
    """Sphinx would not notice that the notebook has run again, against an edited library."""
    return [app.config.ledger_only_page] if app.config.ledger_only_page else []


def _fill_pages(app: Sphinx, doctree: nodes.document, page: str) -> None:
    claims = all_claims(app.env)
    boxes = _boxes(app.env)
    homes = {claim["id"]: claim["page"] for claim in claims}

    def link(claim_id: str, text: str | None = None) -> nodes.Node:
        title = nodes.Text(text or claim_id)
        if claim_id not in homes:
            return title
        is_site = app.builder.format == "html"
        anchor = f"check-{claim_id}" if is_site else None
        target = claim_id if claim_id in boxes else anchor
        # In print the whole book has the front page's name, so a link there would look local.
        origin = page if is_site else ""
        return make_refnode(app.builder, origin, homes[claim_id], target, title)

    def link_by_number(claim: rules.Record) -> nodes.Node:
        name = claim["id"]
        if name not in boxes:
            return link(name, f"Chapter {rules.chapter_of(claim['page'])}")
        wanted = pending_xref(refdomain="prf")
        domain = app.env.get_domain("prf")
        title = nodes.inline(text=name)
        return domain.resolve_xref(app.env, page, app.builder, "ref", name, wanted, title) or title

    def name(claim: rules.Record) -> str:
        box = app.env.metadata[claim["page"]].get("boxes", {}).get(claim["id"])
        if not box:
            return f"The check {claim['id']}"
        number = link_by_number(claim).astext()
        return f"{number} ({box.words})" if box.words else number

    for placeholder in list(doctree.findall(Placeholder)):
        if placeholder["page"] == "claim-errata":
            placeholder.replace_self(errata.tables(claims, link_by_number))
        else:
            placeholder.replace_self(pages.ledger(claims, link, name))


def _write_json(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        text = json.dumps(all_claims(app.env), indent=1, ensure_ascii=False, allow_nan=False)
        Path(app.outdir, "claims.json").write_text(text + "\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    for name in ("claim-ledger", "claim-errata"):
        app.add_directive(name, PageDirective)
    # With a page's name, only that page has run, and only the rules about a single page apply.
    app.add_config_value("ledger_only_page", "", "env")
    app.add_post_transform(folds.FoldChecks)
    app.connect("env-get-outdated", _read_again)
    app.connect("doctree-read", _gather)
    app.connect("env-updated", _audit)
    app.connect("doctree-resolved", _fill_pages)
    app.connect("build-finished", _write_json)
    return {"parallel_read_safe": True}
