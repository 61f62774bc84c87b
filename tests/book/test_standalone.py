"""A notebook, downloaded alone, needs only the package and its book extra."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
READERS = {"Path", "fromfile", "genfromtxt", "imread", "load", "loadmat", "loadtxt", "open"}

each_notebook = pytest.mark.parametrize(
    "path", sorted(ROOT.glob("book/*.ipynb")), ids=lambda path: path.stem
)


@pytest.fixture(scope="module")
def installed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["book"]
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    modules = {
        module
        for module, distributions in packages_distributions().items()
        if declared & set(map(canonicalize_name, distributions))
    }
    return {"sclib", *sys.stdlib_module_names, *modules}


def syntax_nodes(path):
    """A magic or a shell command is a syntax error here: it could need anything."""
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            yield from ast.walk(ast.parse(cell.source))


@each_notebook
def test_a_notebook_imports_only_what_is_declared(path, installed):
    imported = set()
    for node in syntax_nodes(path):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add("." * node.level + (node.module or ""))
    assert not {name for name in imported if name.split(".")[0] not in installed}


@each_notebook
def test_a_notebook_opens_no_neighbouring_file(path):
    files = {file.name for file in path.parent.rglob("*.*")}
    found = []
    for node in syntax_nodes(path):
        match node:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *_]):
                if name in READERS and isinstance(first, ast.Constant | ast.JoinedStr):
                    found.append(ast.unparse(node))
            case ast.Constant(value=str(text)) if text.split("/")[-1] in files:
                found.append(text)
    assert not found
