"""What a constant or a sign is changed into."""

import ast
from collections.abc import Callable, Iterator
from copy import copy

#: Given a node and its parent, yield each node that may stand in its place.
Change = Callable[[ast.AST, ast.AST], Iterator[ast.AST]]

_NAMED = {"pi", "tau", "e", "E", "EulerGamma", "euler_gamma", "Half"}
_INFINITE = {"oo", "inf"}
_PAIRS = [(ast.Add, ast.Sub), (ast.Lt, ast.Gt), (ast.LtE, ast.GtE), (ast.Eq, ast.NotEq)]
_OPPOSITE: dict[type, type] = dict(_PAIRS) | {second: first for first, second in _PAIRS}


def constants(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    """Both down and up, since a test that a bound holds sees only one of the two."""
    for text in _other_values(node, parent):
        yield ast.parse(text, mode="eval").body


def _other_values(node: ast.AST, parent: ast.AST) -> list[str]:
    match node:
        case ast.Constant(bool(flag)):
            return [str(not flag)] if isinstance(parent, ast.Call | ast.keyword) else []
        # An integer stays one, so that it is a wrong value that fails, and not a wrong type.
        case ast.Constant(int(whole)):
            return [str(whole - 1), str(whole + 1)]
        case ast.Constant(float(real)):
            others = (0.9 * real, 1.1 * real) if real else (-0.1, 0.1)
            return [repr(float(f"{other:.12g}")) for other in others]
        case ast.Attribute(attr=name) | ast.Name(id=name) if _is_imported(node):
            if name in _NAMED:
                return [f"{ast.unparse(node)} * {tenths} / 10" for tenths in (9, 11)]
            if name in _INFINITE:
                return ["1000"]
    return []


def _is_imported(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(value=ast.Name("math" | "np" | "sp") | ast.Attribute(attr="S")):
            return True
        case ast.Name("pi" | "oo" | "inf", ast.Load()):
            return True
    return False


def signs(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    """Drop a minus, swap a sum and a difference, or turn a comparison round."""
    match node:
        case ast.UnaryOp(ast.USub(), operand):
            yield operand
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.AugAssign(op=ast.Add() | ast.Sub()):
            swapped = copy(node)
            swapped.op = _OPPOSITE[type(node.op)]()
            yield swapped
        case ast.Compare(left, ops, comparators):
            for at, op in enumerate(ops):
                if type(op) in _OPPOSITE:
                    turned = [*ops[:at], _OPPOSITE[type(op)](), *ops[at + 1 :]]
                    yield ast.Compare(left, turned, comparators)
