"""The notebooks that readers get: from the site, through its buttons, and from `make lab`."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from copies.notebooks import make_copies
from plain_book.book import read_book
from plain_book.links import LinksToSite
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.name for path in ROOT.glob("book/*.ipynb"))
TOOLS = {"PYTHONPATH": os.pathsep.join([str(ROOT / "book/_tools"), str(ROOT / "book/_ext")])}
TOC = "format: jb-book\nroot: book/index\nparts: [{chapters: [{file: book/reference/glossary}]}]"

pytestmark = pytest.mark.slow


def markdown_of(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def links_of(notebook):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"\$+[^$]+\$+", "", markdown_of(notebook)))


def page_of(site, name):
    html = (site.folder / "book" / name).with_suffix(".html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


@pytest.fixture(scope="module")
def downloads(site):
    return {name: nbformat.read(site.folder / "_sources/book" / name, 4) for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_a_download_has_the_sites_numbers_captions_and_pictures_and_no_myst(site, downloads, name):
    copy, page = downloads[name], page_of(site, name)
    nbformat.validate(copy)
    text = markdown_of(copy)
    on_site = [" ".join(one.text.split()) for one in page.select("article .caption-number")]
    assert re.findall(r"(?m)^(?:> )?\*\*((?!Question)\S+ [\d.]*\d)\*\*", text) == on_site
    assert not re.findall(r":::|\{[\w:-]+\}`", text)
    outputs = [output for cell in copy.cells for output in cell.get("outputs", [])]
    pictures = sum("image/png" in output.get("data", {}) for output in outputs)
    assert pictures == len(page.select("article img")) - len(page.select(".solution img"))


def test_the_archive_has_them_all_and_their_links_lead_to_its_cells(site, downloads):
    with ZipFile(site.folder / "notebooks.zip") as archive:
        assert sorted(Path(name).name for name in archive.namelist()) == NAMES
    targets = {f"{name}#cell-id={cell.id}" for name in NAMES for cell in downloads[name].cells}
    links = {link for copy in downloads.values() for link in links_of(copy)}
    assert len(links) > 300
    assert {link for link in links if not link.startswith("http")} <= targets | set(NAMES)


def test_with_an_address_every_link_leads_into_the_site(site):
    copies = make_copies(read_book(ROOT, with_outputs=True), LinksToSite(site.url))
    links = {link for copy in copies.values() for link in links_of(copy)}
    anchors = {}
    for link in links - {link for link in links if link.startswith("https:")}:
        file = site.file_at(link)
        assert file, link
        if file not in anchors:
            anchors[file] = {"", *re.findall(r' id="([^"]+)"', file.read_text(encoding="utf-8"))}
        assert urlsplit(link).fragment in anchors[file], link


def small_book(folder, address):
    """The real settings, with one notebook, and without the extensions that audit the chapters."""
    config = (ROOT / "_config.yml").read_text(encoding="utf-8")
    config = re.sub(r"(?m)^  url: .*", f"  url: {address}", config)
    config = re.sub(r"(?m)^    (?!ledger|copies)\w+: book/_ext\n", "", config)
    config = config.replace("book/_ext", str(ROOT / "book/_ext")).replace("ledger:", "#")
    (folder / "_config.yml").write_text(
        config.replace(": book/_tools", f": {ROOT / 'book/_tools'}")
    )
    (folder / "_toc.yml").write_text(TOC)
    (folder / "book/reference").mkdir(parents=True)
    (folder / "book/_static").mkdir()
    (folder / "book/reference/glossary.md").write_text("# Glossary")
    shutil.copy(ROOT / "book/references.bib", folder / "book")
    cells = [nbformat.v4.new_markdown_cell("# Title\n\n[Home](index.ipynb)")]
    cells.append(nbformat.v4.new_code_cell("2 + 2"))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "book/index.ipynb"
    )
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_one_setting_adds_the_buttons_and_a_cell_that_installs(tmp_path):
    run = small_book(tmp_path, "https://github.com/Owner/course.git")
    assert run.returncode == 0, run.stdout + run.stderr
    built = tmp_path / "_build/html"
    page = BeautifulSoup((built / "book/index.html").read_text(encoding="utf-8"), "html.parser")
    assert {
        "https://colab.research.google.com/github/Owner/course/blob/notebooks/book/index.ipynb",
        "https://mybinder.org/v2/gh/Owner/course/notebooks?urlpath=lab/tree/book/index.ipynb",
    } == {link["href"] for link in page.select(".dropdown-launch-buttons a")}
    copy = nbformat.read(built / "_sources/book/index.ipynb", 4)
    requirement = "sclib-learning-theory[book] @ git+https://github.com/Owner/course"
    assert f'%pip install --quiet "{requirement}"' in copy.cells[1].source
    assert (built / "_sources/requirements.txt").read_text().strip() == requirement
    assert links_of(copy) == ["https://owner.github.io/course/book/index.html"]


def test_an_address_that_is_not_on_github_is_refused(tmp_path):
    run = small_book(tmp_path, "owner/course")
    assert run.returncode and "https://github.com/OWNER/NAME" in run.stdout + run.stderr


@pytest.fixture
def lab(site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root"]
    options += ["--IdentityProvider.token=test", "--LabApp.news_url=None"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    homes = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "RUNTIME")}
    command = [sys.executable, "-m", "copies", str(ROOT), str(tmp_path / "lab"), *options]
    with subprocess.Popen(command, env=os.environ | TOOLS | homes) as server:
        try:
            while server.poll() is None:
                try:
                    json.load(urlopen(f"http://127.0.0.1:{port}/api"))
                    break
                except OSError:
                    time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def follow(link):
    expect(link).to_have_attribute("href", re.compile("/files/"))  # JupyterLab has taken it over
    link.click()


@pytest.mark.skipif(sys.platform == "win32", reason="the server replaces its parent process")
def test_in_jupyterlab_links_work_solutions_are_folded_and_only_copies_open(lab, browser, tmp_path):
    source = ROOT / "book/07-hoeffding-covering.ipynb"
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto(f"{lab}?token=test")
        with context.expect_page() as opened:
            page.get_by_role("link", name="errata").first.click()
        expect(opened.value.locator("table.sclib-errata").first).to_be_visible()

        follow(page.get_by_role("link", name="7. HC: Hoeffding and covering"))
        chapter = page.locator(".jp-NotebookPanel:visible", has_text="7. HC: Hoeffding")
        follow(chapter.get_by_role("link", name="Theorem 7.11").first)
        expect(chapter.locator("strong", has_text="Theorem 7.11")).to_be_in_viewport()
        expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)

        cells = nbformat.read(tmp_path / "lab" / source.name, 4).cells
        solution = next(cell for cell in cells if "Solution to Exercise 7.1" in cell.source)
        page.goto(f"{lab}lab/tree/{source.name}#cell-id={solution.id}")
        fold = chapter.locator("details", has_text="Solution to Exercise 7.1").first
        expect(fold.locator("p").first).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.locator("mjx-container").first).to_be_visible()
        served = context.request.get(f"{lab}api/contents?token=test").json()["content"]
    assert sorted(entry["name"] for entry in served) == NAMES
