import ast
import doctest
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from diagrams.architecture import LAYERS, imports, sources

import sclib

ROOT = Path(__file__).parents[1]


def test_modules_import_from_lower_layers_only():
    assert len(sources()) > 20
    for path, own in sources().items():
        layer = 0 if own == "verify" else [own in names for names in LAYERS].index(True)
        allowed = {own, "__version__"}.union(*LAYERS[:layer])
        for first, *rest in imports(path):
            assert first != "sclib" or rest[0] in allowed, f"{path} imports {rest}"
            assert first not in ("numba", "llvmlite") or own == "_kernels", path
            assert first != "matplotlib" or own in ("plots", "cli"), path


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def test_no_package_imports_the_private_parts_of_another():
    """The private modules at the top belong to sclib as a whole, and its packages share them."""
    for path, own in sources().items():
        for first, *rest in imports(path):
            if first == "sclib" and rest[0] != own:
                assert not any(map(is_private, rest[1:])), f"{path} imports {rest}"


def test_the_book_imports_only_public_names():
    """But the ledger shows and ranks claims with the checker's own code, so that the two agree."""
    code = {path: path.read_text("utf-8") for path in ROOT.glob("book/_*/**/*.py")}
    for path in ROOT.glob("book/*.ipynb"):
        cells = nbformat.read(path, as_version=4).cells
        code[path] = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for path, text in code.items():
        for name in imported_names(ast.parse(text)):
            is_shared = path.parent.name == "ledger" and name.startswith("sclib.verify.")
            if name.startswith("sclib.") and not is_shared:
                assert not any(map(is_private, name.split("."))), f"{path} imports {name}"


def imported_names(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_capability_is_sniffed_and_no_line_packs_two_assignments():
    for path in sources():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            assert not (isinstance(node, ast.Name) and node.id == "hasattr"), path
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple):
                targets = node.targets[0].elts if isinstance(node.targets[0], ast.Tuple) else []
                is_swap = (
                    list(map(ast.unparse, targets)) == [*map(ast.unparse, node.value.elts)][::-1]
                )
                assert not targets or is_swap, f"{path}:{node.lineno}"


def test_each_claim_that_the_code_names_is_in_the_book_and_each_bound_names_its_claim():
    comments = "\n".join(path.read_text("utf-8") for path in sources())
    named = {one for ids in re.findall(r"# Claim: (.*)", comments) for one in ids.split(", ")}
    stated = set()
    matching = set()
    for path in ROOT.glob("book/*.ipynb"):
        for cell in nbformat.read(path, as_version=4).cells:
            ids = re.findall(r'Claim\(\s*"([a-z0-9-]+)"', cell.source)
            stated.update(ids)
            matching.update(ids if ".matches(" in cell.source else [])
    assert named - stated == set()
    # An exercise, which repeats two bounds for another radius.
    assert matching - named == {"dictionary-radius"}


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, sclib; print({'numba', 'sympy', 'sklearn', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_submodules_load_on_first_use():
    for name in sclib.__all__:
        assert getattr(sclib, name) is import_module(f"sclib.{name}")
    with pytest.raises(AttributeError, match="nonsense"):
        _ = sclib.nonsense


@pytest.mark.parametrize(
    "page",
    ["README.md", "book/reference/extending.md", "book/reference/sweeps.md"],
)
@pytest.mark.slow
def test_manual_examples(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


GUIDE = (ROOT / "book/reference/library.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(?s)```python\n(.*?)```", GUIDE)


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
@pytest.mark.slow
def test_each_block_of_the_guide_runs_as_pasted_after_a_plain_install(block):
    example = doctest.DocTestParser().get_doctest(block, {}, "library.md", None, 0)
    result = doctest.DocTestRunner(verbose=False).run(example)
    assert result.attempted and not result.failed and "skimage" not in block
