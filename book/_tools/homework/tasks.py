"""A chapter's coding task, with just the cells that it needs."""

import ast
import symtable
from dataclasses import dataclass

from plain_book.source import Block, Page


@dataclass(frozen=True)
class CodingTask:
    exercise: Block
    setup: list[str]  # earlier cells of the chapter, in their order
    starter: str
    check: str
    solution: str  # defines solved_<function>

    @property
    def function(self) -> str:
        """The name of the student's function."""
        return self.starter.removeprefix("def ").partition("(")[0]

    @property
    def cases(self) -> str:
        """The name of the Task."""
        return self.check.splitlines()[-1].partition(".")[0]


def coding_task(page: Page) -> CodingTask:
    start = next(i for i, block in enumerate(page.blocks) if "starter" in block.tags)
    earlier = [
        one.body for one in page.blocks[:start] if one.kind == "code" and not one.in_solution
    ]
    starter, check, solved, *_ = (one.body for one in page.blocks[start:] if one.kind == "code")
    solution = _before_confirming(solved)
    setup = _needed(earlier, _names_taken(check) | _names_taken(solution))
    return CodingTask(page.blocks[start - 1], setup, starter, check, solution)


def _before_confirming(source: str) -> str:
    statements = ast.parse(source).body
    last = next(node for node in statements if ".confirm(" in ast.unparse(node))
    return "\n".join(source.splitlines()[: last.lineno - 1]).rstrip()


def _needed(cells: list[str], wanted: set[str]) -> list[str]:
    """Walk up the chapter. It binds each name that another cell reads in one cell only."""
    kept: list[str] = []
    for cell in reversed(cells):
        if wanted & _names_bound(cell):
            kept.insert(0, cell)
            wanted = (wanted - _names_bound(cell)) | _names_taken(cell)
    return kept


def _names_bound(source: str) -> set[str]:
    cell = symtable.symtable(source, "cell", "exec")
    return {one.get_name() for one in cell.get_symbols() if one.is_local()}


def _names_taken(source: str) -> set[str]:
    return _names_read(symtable.symtable(source, "cell", "exec")) - _names_bound(source)


def _names_read(scope: symtable.SymbolTable) -> set[str]:
    own = {one.get_name() for one in scope.get_symbols() if one.is_global() and one.is_referenced()}
    return own.union(*map(_names_read, scope.get_children()))
