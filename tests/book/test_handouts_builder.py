"""The builder of handouts, on a small book made for each case."""

import shutil
from pathlib import Path

import nbformat
import pytest
from handouts_builder.__main__ import main
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

ROOT = Path(__file__).parents[2]
TOC = """
root: book/index
parts:
  - chapters: [{file: book/refresher}, {file: book/07-topic}, {file: book/errata}]
"""
EXERCISE = ":::{exercise} ★ Add\n:label: ex-add\n\nAdd them.\n:::"
START = ":::{solution-start} ex-add\n:class: dropdown\n:::"
END = ":::{solution-end}\n:::"
LEMMA = ":::{prf:lemma} Sums\n:label: sums\n\nIt is\n\n$$\n2\n+2\n$$\n:::"


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def figure(name):
    metadata = {"mystnb": {"figure": {"name": name, "caption": "A plot."}}, "tags": ["hide-input"]}
    return new_code_cell("plot()", metadata=metadata)


@pytest.fixture
def chapter(tmp_path):
    return tmp_path / "out/07-topic.ipynb"


@pytest.fixture
def build(tmp_path, chapter):
    book = tmp_path / "book"
    book.mkdir()
    (tmp_path / "_toc.yml").write_text(TOC)
    (book / "errata.md").touch()
    for name in ["_config.yml", "book/references.bib"]:
        shutil.copy(ROOT / name, tmp_path / name)

    def write(name, cells):
        cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells), book / f"{name}.ipynb")

    def run(*cells):
        write("index", [figure("fig-front")])
        write("refresher", ["(norms)=\n## Norms", figure("fig-ball")])
        write("07-topic", cells)
        main([str(tmp_path), str(chapter.parent)])
        return [cell.source for cell in nbformat.read(chapter, as_version=4).cells]

    return run


def test_a_solution_goes_from_the_cells_that_it_shares(build):
    second = EXERCISE.replace("ex-add", "ex-more")
    cells = build(f"{EXERCISE}\n\n{START}\n\nFour.", code("4"), f"So.\n\n{END}\n\n{second}\n\nBye.")
    box = "> **Exercise 7.{}** (★ Add)\n>\n> Add them."
    assert cells == [box.format(1), "", box.format(2), "", "Bye."]


def test_a_coding_task_keeps_its_cells_and_gets_no_empty_one(build):
    first = EXERCISE.replace("ex-add", "ex-first")
    task = [EXERCISE, code("def add(): ...", "starter"), code("mark(add)", "check")]
    cells = build(first, *task, START, code("def add(): return 4"), END)
    assert cells[1] == "" and cells[3:] == ["def add(): ...", "mark(add)"]


def test_what_a_solution_holds_still_takes_a_number(build):
    cells = build(START, figure("fig-a"), LEMMA, END, figure("fig-b"), "{prf:ref}`sums`")
    assert cells[1:] == ["**Fig. 7.2** A plot.", "Lemma 7.1 (in a solution on the book's site)"]


def test_a_plotting_cell_starts_collapsed(build, chapter):
    build(figure("fig-a"), code("1"))
    plot, _, other = nbformat.read(chapter, as_version=4).cells
    assert plot.metadata == {"jupyter": {"source_hidden": True}} and other.metadata == {}


@pytest.mark.parametrize(
    "myst, markdown",
    [
        (LEMMA, "> **Lemma 7.1** (Sums)\n>\n> It is\n>\n> $$ 2 +2 $$"),
        (f"{{prf:ref}}`sums`\n\n{LEMMA}", "Lemma 7.1\n"),
        (f"{{ref}}`an exercise <ex-add>`\n\n{EXERCISE}", "an exercise (Exercise 7.1)"),
        ("{eq}`e`\n\n$$\nx=1\n$$ (e)", "(7.1)\n\n$$ x=1 \\tag{7.1} $$"),
        ("{numref}`fig-ball`", "[Fig. 2](refresher.ipynb)"),
        ("{numref}`Plot %s <fig-ball>`", "[Plot 2](refresher.ipynb)"),
        ("{ref}`norms`", "[Norms](refresher.ipynb)"),
        ("{ref}`lengths <norms>`", "[lengths](refresher.ipynb)"),
        ("{cite:t}`seibert2014`", "Seibert *et al.* (2014)"),
        ("[errata](errata.md)", "errata (on the book's site)"),
        ("[this](references.bib)", "this (`references.bib` in the book's repository)"),
        ("[$[0,1]$](refresher.ipynb#norms)", "[$[0,1]$](refresher.ipynb)"),
        ("$f[x](y)$ and `a[0](b)`", "$f[x](y)$ and `a[0](b)`"),
        (":::{note}\nMind.\n:::", "> **Note**\n>\n> Mind."),
        (":::{admonition} Aims\n:class: tip\nLearn.\n:::", "> **Aims**\n>\n> Learn."),
        ("# Topic\n\n## Part", "# 7. Topic"),
    ],
)
def test_myst_becomes_markdown(build, myst, markdown):
    assert build(myst)[0].startswith(markdown)


@pytest.mark.parametrize(
    "cells, message",
    [
        ([START, "Four."], "cell 1: the solution to ex-add has no solution-end"),
        (["Four.", END], "cell 2: solution-end has no solution-start"),
        ([START, START, END], "still open in 07-topic.ipynb, cell 2"),
        ([START, EXERCISE, END], "still open"),
        ([START, code("...", "starter"), END], "still open"),
        ([":::{solution-start} ex-add\n\nFour.", END], "never closed"),
        ([":::{solution} ex-add\nFour.\n:::"], "directive {solution}"),
        (["```{solution-start} ex-add\n```"], "fence: {solution-start}"),
        (["::::{note}\n:::{tip}\nNested.\n:::\n::::"], "colon_fence: {tip}"),
        ([":::{prf:lemma}\n:nonumber:\nSo.\n:::"], "option :nonumber:"),
        (["{term}`atom`"], "role {term}"),
        (["% a comment"], "myst_line_comment"),
        (["(loose)=\nA paragraph."], "myst_target"),
        (["![A plot](errata.md)"], "image"),
        (["{prf:ref}`absent`"], "no notebook has the label absent"),
        ([LEMMA, LEMMA], "sums is used twice"),
        (["{cite:t}`absent`"], "no entry absent"),
        (["[it](absent.ipynb)"], "leads to no file"),
        (["[](errata.md)"], "needs a text"),
        ([code("1", "remove-cell")], "tag remove-cell"),
        ([new_raw_cell("1")], "raw cells"),
    ],
)
def test_bad_source_is_named_and_nothing_is_written(build, chapter, cells, message):
    with pytest.raises(SystemExit) as stop:
        build(*cells)
    assert "07-topic.ipynb, cell" in stop.value.code and message in stop.value.code
    assert not chapter.parent.exists()


def test_a_handout_that_was_only_opened_is_refreshed(build, chapter, capsys):
    build("Old.")
    notebook = nbformat.read(chapter, as_version=4)
    notebook.metadata.language_info = {"name": "python", "version": "3.13.0"}
    nbformat.write(notebook, chapter)
    assert build("New.") == ["New."]
    assert "Kept" not in capsys.readouterr().out


def test_a_current_handout_is_not_written_again(build, chapter):
    build("Same.")
    before = chapter.stat()
    build("Same.")
    assert (chapter.stat().st_ino, chapter.stat().st_mtime_ns) == (
        before.st_ino,
        before.st_mtime_ns,
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda notebook: notebook.cells[0].update(source="mine"),
        lambda notebook: notebook.cells[0].outputs.append(new_output("stream", text="4")),
        lambda notebook: notebook.cells[0].metadata.update(editable=False),
        lambda notebook: notebook.cells.append(new_markdown_cell("Mine.")),
        lambda notebook: notebook.metadata.update(title="Week 3"),
        lambda notebook: notebook.metadata.clear(),
    ],
)
def test_an_edited_handout_is_kept_and_named(build, chapter, capsys, edit):
    build(code("old"))
    notebook = nbformat.read(chapter, as_version=4)
    edit(notebook)
    nbformat.write(notebook, chapter)
    edited = chapter.read_bytes()
    build(code("new"))
    assert chapter.read_bytes() == edited
    assert f"Kept {chapter}" in capsys.readouterr().out


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"metadata": 1}', b"\xff notes"])
def test_files_that_are_not_ours_are_kept(build, chapter, content):
    chapter.parent.mkdir()
    files = [chapter.with_name("refresher.ipynb"), chapter.with_name("mine.ipynb")]
    for file in files:
        file.write_bytes(content)
    assert build("Text.") == ["Text."]
    assert [file.read_bytes() for file in files] == [content, content]
