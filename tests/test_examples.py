"""Every public name has an example, and every example runs with nothing imported for it."""

import ast
import doctest
import inspect
import pkgutil
from importlib import import_module

import matplotlib.pyplot as plt
import pytest

import sclib

MODULES = [
    import_module(found.name)
    for found in pkgutil.walk_packages(sclib.__path__, "sclib.")
    if found.name != "sclib.__main__"
]
PUBLIC = [(m, name) for m in MODULES if "._" not in m.__name__ for name in m.__all__]
EXAMPLES = [
    test
    for module in [sclib, *MODULES]
    for test in doctest.DocTestFinder().find(module, globs={})
    if test.examples
]


def names_used(docstring):
    """An import alone is no use."""
    code = "".join(example.source for example in doctest.DocTestParser().get_examples(docstring))
    nodes = list(ast.walk(ast.parse(code)))
    plain = {node.id for node in nodes if isinstance(node, ast.Name)}
    return plain | {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def test_every_public_name_has_an_example_that_uses_it():
    run = {test.docstring for test in EXAMPLES}
    lacking = []
    for module, name in PUBLIC:
        value = getattr(module, name)
        owner = value if inspect.isclass(value) or inspect.isroutine(value) else module
        if owner.__doc__ not in run or name not in names_used(owner.__doc__):
            lacking.append(f"{module.__name__}.{name}")
    assert PUBLIC and not lacking


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("test", EXAMPLES, ids=lambda test: test.name)
def test_the_example_prints_what_it_shows_and_leaves_no_file(test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    with plt.rc_context():
        result = doctest.DocTestRunner(verbose=False).run(test)
    plt.close("all")
    assert not result.failed and not list(tmp_path.iterdir())
    assert any(example.want for example in test.examples), "it shows no result"
    assert not any(example.options.get(doctest.SKIP) for example in test.examples)
