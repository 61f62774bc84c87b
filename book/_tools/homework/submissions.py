"""Put a student's cells back into the notebook that was handed out.

nbgrader restores a test that was edited. But it takes a deleted test for a failed one, or keeps its
old points, and it stops at a cell that was duplicated.
"""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell


def prepare(submitted: Path, released: Path, out: Path) -> list[str]:
    """Write one student's notebooks as they will be marked, and say what was amiss."""
    remarks = []
    out.mkdir(parents=True)
    for blank in sorted(released.glob("*.ipynb")):
        notebook = nbformat.read(blank, as_version=4)
        try:
            handed_in = nbformat.read(submitted / blank.name, as_version=4)
        except FileNotFoundError:
            remarks.append(f"{blank.name} is missing")
        except (ValueError, AttributeError, OSError, nbformat.ValidationError):
            remarks.append(f"{blank.name} cannot be read")
        else:
            notebook.cells = _merged(notebook.cells, handed_in.cells)
        nbformat.write(notebook, out / blank.name)
    others = [path.name for path in sorted(submitted.glob("[!.]*"))]
    return remarks + [f"{name} was ignored" for name in others if not (out / name).exists()]


def _merged(released: list[NotebookNode], handed_in: list[NotebookNode]) -> list[NotebookNode]:
    """Each cell of the student's own runs after the released cell that it follows."""
    by_name = {cell.metadata.nbgrader.grade_id: cell for cell in released}
    code: dict[str, list[str]] = {name: [] for name in by_name}
    place = next(iter(by_name))
    for cell in handed_in:
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        place = name if name in by_name else place
        is_ours = name in by_name and by_name[name].metadata.nbgrader.locked
        if cell.cell_type == "code" and not is_ours:
            code[place].append(cell.source)

    cells = []
    for name, cell in by_name.items():
        if cell.metadata.nbgrader.solution:
            cell.source = code[name].pop(0) if code[name] else ""
        cells += [cell, *map(new_code_cell, code[name])]
    return cells
