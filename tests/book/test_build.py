"""Build a one-chapter book with the real extensions."""

import io
import json

import nbformat
import pytest
from ledger import errata, rules
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

CONFIG = """
extensions = ["myst_nb", "sphinx_proof", "ledger", "chapter_numbers"]
myst_enable_extensions = ["colon_fence"]
numfig = True
nb_execution_mode = "cache"
"""
INDEX = """# Index
:::{toctree}
:numbered:
42-topic
:::
:::{claim-ledger}
:::
:::{claim-errata}
:::
"""
CLAIM = """
from sclib.verify import Claim
claim = Claim("sum", verdict="repaired", covers=["thesis (2.11)"], erratum="Not five.")
claim.counterexample("Five against four.", 5, 2 + 2)
claim
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setattr(rules, "library_bounds", list)
    monkeypatch.setattr(errata, "sections", lambda: {"thesis (2.11)": "2.1.1"})

    def run(code):
        source, warnings = tmp_path / "source", io.StringIO()
        source.mkdir(exist_ok=True)
        (source / "conf.py").write_text(CONFIG)
        (source / "index.md").write_text(INDEX)
        box = "# Topic\n\n:::{prf:lemma}\n:label: sum\nTwo and two make four.\n:::"
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_markdown_cell(box), nbformat.v4.new_code_cell(code)],
            metadata={"kernelspec": {"name": "python3", "display_name": "Python"}},
        )
        nbformat.write(notebook, source / "42-topic.ipynb")
        site, trees = tmp_path / "html", tmp_path / "trees"
        with docutils_namespace():
            Sphinx(source, source, site, trees, "html", status=None, warning=warnings).build()
        return site, warnings.getvalue()

    return run


def test_the_ledger_follows_the_executed_notebook(build):
    site, warnings = build(CLAIM)
    [record] = json.loads((site / "claims.json").read_text())
    assert "ledger" not in warnings
    assert (record["id"], record["page"], record["steps"][0]["observed"]) == ("sum", "42-topic", 5)
    index = (site / "index.html").read_text()
    assert 'href="42-topic.html#sum"' in index and "Not five." in index and "42. Topic" in index
    assert "section 2.1.1" in index and ">Lemma 42.1</a> (repaired)" in index
    assert "Lemma 42.1" in (site / "42-topic.html").read_text()

    site, warnings = build(CLAIM)  # read again, with its outputs from the cache
    assert "ledger" not in warnings
    assert json.loads((site / "claims.json").read_text()) == [record]

    site, warnings = build("1 + 1")
    assert "the numbered box sum in 42-topic has no claim" in warnings
    assert json.loads((site / "claims.json").read_text()) == []
