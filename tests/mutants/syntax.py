"""Names for the parts of a module, and the rule for what is no part of a formula."""

import ast
from collections.abc import Iterator

_OPTIONS = {"axis", "keepdims", "strict", "evaluate", "start"}
_ANNOTATIONS_AND_DECORATORS = {"annotation", "returns", "decorator_list"}


def definitions(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """Yield each statement outside a function, under a name such as ``PCA.bounds``."""
    for statement in body:
        match statement:
            case ast.ClassDef(name):
                yield from definitions(statement.body, f"{prefix}{name}.")
            case (
                ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name))
            ):
                yield prefix + name, statement
            case _:
                yield prefix + "<body>", statement


def formula(
    node: ast.AST, parent: ast.AST, in_index: bool = False
) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each node that may be part of a formula, with its parent."""
    # An index loses its numbers only: the sign in ``costs[-window:]`` is part of a rule.
    if _only_checks_or_reports(node) or (in_index and isinstance(node, ast.Constant)):
        return
    yield node, parent
    for field, value in ast.iter_fields(node):
        if field in _ANNOTATIONS_AND_DECORATORS or (field == "test" and _is_guard(node)):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not _is_bookkeeping(child, node):
                yield from formula(child, node, in_index or field == "slice")


def _only_checks_or_reports(node: ast.AST) -> bool:
    match node:
        case ast.Raise() | ast.Assert() | ast.JoinedStr() | ast.FunctionDef("__post_init__"):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("check" | "warnings")))):
            return True
    return False


def _is_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise)


def _is_bookkeeping(child: ast.AST, parent: ast.AST) -> bool:
    match parent, child:
        case ast.Call(ast.Attribute(attr="reshape")), ast.Constant():
            return True
        case ast.Call(), ast.keyword(name) if name in _OPTIONS:
            return True
        case ast.Call(ast.Attribute(ast.Name("check"), name)), ast.Constant() | ast.keyword():
            return name != "exact"
    return False
