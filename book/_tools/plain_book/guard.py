"""Make a check cell say what to do if a student runs it before the cells above."""

import ast
import builtins

from .source import Block

# IPython shows a UsageError as one line, without a traceback.
_GUARD = """\
# Run this to check your answer.
if not {{{names}}} <= globals().keys():
    from IPython.core.error import UsageError

    raise UsageError("Run the cells above first, with Run > Run All Above Selected Cell.")

"""


def guarded(check: Block) -> str:
    names = ", ".join(f'"{name}"' for name in sorted(_names_from_above(check)))
    return _GUARD.format(names=names) + check.body if names else check.body


def _names_from_above(check: Block) -> set[str]:
    try:
        tree = ast.parse(check.body)
    except SyntaxError as error:
        raise check.error(f"the check is not plain Python: {error.msg}") from None
    used: set[str] = set()
    defined = set(dir(builtins))
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
            case ast.Name(id=name) | ast.arg(arg=name) | ast.FunctionDef(name=name):
                defined.add(name)
            case ast.alias():
                defined.add(node.asname or node.name.partition(".")[0])
    return used - defined
