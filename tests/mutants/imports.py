"""Import a module from an altered syntax tree. No file is written, and no bytecode."""

import ast
import sys
from collections.abc import Mapping, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from .syntax import definitions

#: The (path, function) pairs that probed modules have entered in this process.
REACHED: set[tuple[str, str]] = set()


def substitute(trees: Mapping[Path, ast.Module]) -> None:
    """From now on, importing one of these files runs its tree."""
    sys.meta_path.insert(0, _Finder(trees))


def probed(path: str, source: str) -> ast.Module:
    """Return the module, with each function noting in ``REACHED`` that it was entered."""
    tree = ast.parse(source)
    for name, function in definitions(tree.body):
        if isinstance(function, ast.FunctionDef):
            [probe] = ast.parse(f"__reached__.add({(path, name)!r})").body
            for node in ast.walk(probe):
                ast.copy_location(node, function)
            function.body.insert(0 if ast.get_docstring(function) is None else 1, probe)
    return tree


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, tree: ast.Module) -> None:
        super().__init__(name, path)
        self._tree = tree

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._tree, self.path, "exec")

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__reached__"] = REACHED
        super().exec_module(module)


class _Finder(MetaPathFinder):
    def __init__(self, trees: Mapping[Path, ast.Module]) -> None:
        self._trees = {path.resolve(): tree for path, tree in trees.items()}
        self._names = {path.parent.name if path.stem == "__init__" else path.stem for path in trees}

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname.rpartition(".")[2] not in self._names:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if not (spec and spec.origin and (tree := self._trees.get(Path(spec.origin).resolve()))):
            return None
        spec.loader = _Loader(fullname, spec.origin, tree)
        return spec
