"""A Sphinx extension: the site offers the copies, in place of the sources.

With a repository's address, the theme adds buttons for Colab and Binder. They open the branch
``notebooks``, to which the workflow pushes the site's folder ``_sources``.
"""

import re
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from plain_book.book import read_book
from plain_book.links import LinksToCells, LinksToSite, NoLinks
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

from .notebooks import make_copies

_ON_GITHUB = re.compile(r"(https://github\.com/([\w-]+)/([\w.-]+?))(?:\.git)?/?")
_LAUNCH = {
    "notebook_interface": "jupyterlab",
    "binderhub_url": "https://mybinder.org",
    "colab_url": "https://colab.research.google.com",
}
_TO_RUN = (
    'To run this notebook, install the library: in a clone of the book, `pip install ".[book]"`.'
)
_TO_FOLLOW = (
    "Its links need the other notebooks beside it. The site has them all in `notebooks.zip`."
)


def _configure(app: Sphinx, config: Config) -> None:
    theme = config.html_theme_options
    if not theme.get("repository_url"):
        return
    found = _ON_GITHUB.fullmatch(theme["repository_url"].strip())
    if not found:
        raise ConfigError(
            f"The repository's url in _config.yml is {theme['repository_url']!r}: "
            "write it as https://github.com/OWNER/NAME, or leave it empty."
        )
    theme["repository_url"], owner, name = found.groups()
    theme["repository_branch"] = "notebooks"
    theme["launch_buttons"] = theme.get("launch_buttons", {}) | _LAUNCH
    host = f"{owner.lower()}.github.io"
    on_pages = f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"
    config.html_baseurl = config.html_baseurl or on_pages


def _write_copies(app: Sphinx, error: Exception | None) -> None:
    one_page_only = getattr(app.config, "ledger_only_page", "")
    if error or one_page_only or app.builder.format != "html":
        return
    book = read_book(Path(app.srcdir), with_outputs=True)
    repository = app.config.html_theme_options.get("repository_url")
    requirement = f"sclib-learning-theory[book] @ git+{repository}" if repository else ""
    advice = [] if repository else [_TO_RUN]
    links: NoLinks
    if site := app.config.html_baseurl:
        links = LinksToSite(site.rstrip("/") + "/")
    else:
        links = LinksToCells({page.path.name for page in book.pages})
        advice.append(_TO_FOLLOW)

    folder = Path(app.outdir, "_sources")
    with ZipFile(Path(app.outdir, "notebooks.zip"), "w", ZIP_DEFLATED) as archive:
        for name, copy in make_copies(book, links, " ".join(advice), requirement).items():
            nbformat.write(copy, folder / "book" / name)
            archive.write(folder / "book" / name, f"sclib-notebooks/{name}")
    (folder / "requirements.txt").write_text(f"{requirement}\n")  # Binder builds from these two
    (folder / "runtime.txt").write_text("python-3.11\n")


def _offer_all(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for button in context.get("header_buttons", []):
        if button.get("label") == "download-buttons":
            everything = {
                "type": "link",
                "url": context["pathto"]("notebooks.zip", 1),
                "text": "all (.zip)",
                "tooltip": "Download all notebooks",
                "icon": "fas fa-file-zipper",
                "label": "download-all-button",
            }
            button["buttons"].insert(1, everything)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _offer_all, priority=900)  # after the theme's buttons
    app.connect("build-finished", _write_copies)
    return {"parallel_read_safe": True}
