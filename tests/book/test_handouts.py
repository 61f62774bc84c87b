"""The handouts of the real book, against its notebooks and its site."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from handouts_builder.__main__ import main

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html/book"
NAMES = sorted(path.name for path in ROOT.glob("book/*.ipynb") if path.stem != "index")
SOLUTION = re.compile(r":::\{solution-start\}.*?:::\{solution-end\}", re.DOTALL)
NUMBER = r"(?:[A-Z][a-z]+|Fig\.) \d+(?:\.\d+)?"

each_handout = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("handouts")
    main([str(ROOT), str(out)])
    return out


def text_of(path, kinds=("markdown", "code")):
    cells = nbformat.read(path, as_version=4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type in kinds)


def phrases(text):
    """The stretches of each line that a handout copies unchanged."""
    markup = r"(?m)^- \[.\] .*|^:.*|^\(.*\)=$|^#+ |"
    markup += r"\{[\w:]+\}`[^`]*`|\]\([^)]*\)|\$\$ \(eq-[\w-]+\)|[\[\n]"
    pieces = re.split(markup, text)
    return {" ".join(piece.split()) for piece in pieces if len(piece.strip()) > 15}


def test_every_notebook_but_the_front_page_is_handed_out(folder):
    assert sorted(path.name for path in folder.iterdir()) == NAMES


@each_handout
def test_the_solutions_go_and_all_else_stays(folder, name):
    source = re.sub(r"(?s):::\{slide\}.*?:::", "", text_of(ROOT / "book" / name))
    rest = SOLUTION.sub("", source)
    handout = " ".join(text_of(folder / name).split())
    assert not [phrase for phrase in phrases(rest) if phrase not in handout]
    rest = " ".join(rest.split())
    secrets = {p for p in phrases("\n".join(SOLUTION.findall(source))) if p not in rest}
    assert secrets or "{exercise}" not in source
    assert not [phrase for phrase in secrets if phrase in handout]


@each_handout
def test_every_exercise_has_one_place_for_the_answer(folder, name):
    cells = nbformat.read(folder / name, as_version=4).cells
    exercises = sum(cell.source.startswith("> **Exercise") for cell in cells)
    places = sum(bool({"answer", "starter"} & {*cell.metadata.get("tags", [])}) for cell in cells)
    assert exercises == places == text_of(ROOT / "book" / name).count("{exercise}")


@each_handout
def test_a_handout_is_a_valid_notebook_without_myst(folder, name):
    nbformat.validate(nbformat.read(folder / name, as_version=nbformat.NO_CONVERT))
    myst = r"(?m):::|\{[\w:-]+\}`|```\{|^[> ]*:\w+:|^\(.*\)=$|\$\$ *\(.*\)$"
    assert not re.findall(myst, text_of(folder / name, ["markdown"]))


def test_links_lead_to_handouts(folder):
    text = "\n".join(text_of(folder / name, ["markdown"]) for name in NAMES)
    addresses = set(re.findall(r"\]\((?!https?:)([^)]*)\)", re.sub(r"\$+[^$]+\$+", "", text)))
    assert addresses and addresses <= set(NAMES)


def test_no_cell_needs_a_name_from_a_solution(folder):
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F821"]
    ruff = subprocess.run([*command, *NAMES], cwd=folder, capture_output=True, text=True)
    assert ruff.returncode == 0, ruff.stdout + ruff.stderr


@pytest.mark.skipif(
    not SITE.exists() and not os.environ.get("REQUIRE_BROWSER_TESTS"),
    reason="needs the site: run make book",
)
@each_handout
@pytest.mark.slow
def test_the_numbers_are_those_of_the_site(folder, name):
    html = (SITE / name).with_suffix(".html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser").select_one("article.bd-article")
    for solution in page.select("div.solution"):
        solution.decompose()
    handout = text_of(folder / name, ["markdown"])

    def on_site(selector):
        return [" ".join(element.text.split()) for element in page.select(selector)]

    assert re.findall(rf"(?m)^(?:> )?\*\*({NUMBER})\*\*", handout) == on_site(".caption-number")
    assert re.findall(r"(?m)^##? ([\d.]+\.) ", handout) == on_site(".section-number")
    equations = [number.strip("()# ") for number in on_site(".eqno")]
    assert re.findall(r"\\tag\{([\d.]+)\}", handout) == equations
    references = {text for text in on_site("a.reference") if re.fullmatch(NUMBER, text)}
    assert references <= set(re.findall(NUMBER, handout))
