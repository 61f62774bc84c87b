"""Chapter 22 must run on a reader's images, and then assert none of our numbers."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

CHAPTER = Path(__file__).parents[2] / "book/22-how-many-samples.ipynb"
APPENDED = """
from PIL import Image
our_photos.append(Image.fromarray(data.moon()))
images = our_photos
"""
STACKED = "images = np.stack([data.brick(), data.grass()])"

pytestmark = pytest.mark.slow


def replace(cells, old, new):
    (cell,) = [cell for cell in cells if old in cell.source]
    cell.source = cell.source.replace(old, new)


@pytest.mark.parametrize(
    ("images", "settings"),
    [
        (APPENDED, {}),
        (STACKED, {"atoms = 128": "atoms = 16", "[250, 1000, 4000, 16_000]": "[1000]"}),
    ],
    ids=["a PIL image is appended", "a stack, at one size"],
)
def test_the_chapter_runs_on_a_readers_images(images, settings):
    notebook = nbformat.read(CHAPTER, as_version=4)
    end = next(i for i, cell in enumerate(notebook.cells) if "## Exercises" in cell.source)
    notebook.cells = [cell for cell in notebook.cells[:end] if cell.cell_type == "code"]
    for old, new in {"images = our_photos": images, **settings}.items():
        replace(notebook.cells, old, new)
    notebook.cells.append(nbformat.v4.new_code_cell("as_printed"))

    NotebookClient(notebook, kernel_name="python3").execute()

    assert notebook.cells[-1].outputs[0].data["text/plain"] == "False"
