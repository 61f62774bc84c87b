"""A pytest plugin that runs a notebook as one test. nbval's kernel would not see the mutant."""

import json
from collections.abc import Iterator
from pathlib import Path

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    return _Notebook.from_parent(parent, path=file_path) if file_path.suffix == ".ipynb" else None


class _Notebook(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield _Cells.from_parent(self, name="cells")


class _Cells(pytest.Item):
    def runtest(self) -> None:
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        for cell in json.loads(self.path.read_text(encoding="utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                shell.run_cell("".join(cell["source"])).raise_error()
