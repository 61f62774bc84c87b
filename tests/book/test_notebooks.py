"""The notebooks as they are committed. nbval runs them."""

from pathlib import Path

import nbformat
import pytest
from ledger.rules import chapter_of

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("book/*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_listed_clean_and_complete(path):
    assert f"book/{path.stem}\n" in (ROOT / "_toc.yml").read_text()
    cells = nbformat.read(path, as_version=4).cells
    for cell in cells:
        assert not cell.get("outputs") and cell.get("execution_count") is None
        if "plt.show()" in cell.source:
            assert cell.metadata.mystnb.figure.caption and cell.metadata.mystnb.image.alt
    if chapter_of(path.stem):
        text = "\n".join(cell.source for cell in cells)
        assert text.count("{exercise}") == text.count("{solution-start}") >= 5
