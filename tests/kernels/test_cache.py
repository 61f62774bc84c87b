"""The disk cache, tried on a copy of the kernels' folder with two tiny kernels added."""

import itertools
import os
import shutil
import sys
from importlib import import_module, invalidate_caches
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core import caching

from sclib import _kernels

CALLEE = """
from ._compile import kernel

@kernel
def scale(x):
    return 2 * x
"""
CALLER = """
from ._compile import kernel
from .callee import scale

@kernel
def apply(x):
    return scale(x) + 1
"""
FACTORY = """
from ._compile import kernel

def times(factor):
    return kernel(lambda x: factor * x)
"""


class Installation:
    def __init__(self, root):
        self.root = root
        self.package = root / "copied"
        self.kernels = self.package / "_kernels"
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(_kernels.__file__).parent, self.kernels, ignore=ignored)
        (self.package / "__init__.py").touch()
        (self.kernels / "callee.py").write_text(CALLEE)
        (self.kernels / "caller.py").write_text(CALLER)

    def forget(self):
        for name in [name for name in sys.modules if name.split(".")[0] == "copied"]:
            del sys.modules[name]
        invalidate_caches()

    def start(self, module="caller"):
        """Import it as a new process would, which knows only what is on disk."""
        self.forget()
        return import_module(f"copied._kernels.{module}")

    def run(self):
        """Return the kernel's value at 10, and whether it came from the disk."""
        apply = self.start().apply
        return apply(10), bool(apply.stats.cache_hits)

    def set_factor(self, factor):
        """Change the callee, but neither its size nor its time."""
        path = self.kernels / "callee.py"
        before = path.stat()
        path.write_text(CALLEE.replace("2", str(factor)))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def cached_files(self):
        return sorted(self.root.rglob("*.nb[ic]*"))


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    # Numba reads its variables again whenever one has changed, which would undo the patch.
    numba.core.config.reload_config()
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    installation = Installation(tmp_path)
    yield installation
    installation.forget()


@pytest.mark.parametrize("place", ["__pycache__", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME"])
def test_a_change_to_a_callee_alone_takes_effect(installed, place, tmp_path, monkeypatch):
    if place == "NUMBA_CACHE_DIR":
        monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / place))
    elif place == "XDG_CACHE_HOME":
        if sys.platform != "linux":
            pytest.skip("the user's cache is elsewhere")
        (installed.kernels / "__pycache__").touch()  # not even root can make a folder there now
        monkeypatch.setenv(place, str(tmp_path / place))
    assert [installed.run(), installed.run()] == [(21, False), (21, True)]
    files = installed.cached_files()
    assert all(place in path.parts for path in files)

    installed.set_factor(3)
    assert [installed.run(), installed.run()] == [(31, False), (31, True)]
    assert installed.cached_files() == files


def test_with_nowhere_to_write_kernels_are_compiled(installed, monkeypatch):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert [installed.run(), installed.run()] == [(21, False), (21, False)]


def test_a_touch_or_an_edit_elsewhere_compiles_nothing(installed):
    installed.run()
    (installed.package / "__init__.py").write_text("edited = True")
    for path in installed.kernels.glob("*.py"):
        os.utime(path, (1e9, 1e9))
    assert installed.run() == (21, True)


def test_an_edit_between_two_imports_leaves_no_mixture_on_disk(installed):
    installed.start("callee")
    installed.set_factor(3)
    assert import_module("copied._kernels.caller").apply(10) == 21
    assert installed.run() == (31, False)

    installed.start("_vectors")
    installed.set_factor(4)
    assert import_module("copied._kernels.caller").apply(10) == 41
    installed.set_factor(3)
    assert installed.run() == (31, True)


def test_an_upgrade_during_the_first_import_leaves_no_old_code_on_disk(installed):
    """The file is replaced after Python has read it, but before its kernel is defined."""
    upgrade = f"import pathlib; pathlib.Path(__file__).write_text({CALLEE.replace('2', '3')!r})"
    (installed.kernels / "callee.py").write_text(upgrade + CALLEE)
    assert [installed.run(), installed.run()] == [(21, False), (31, False)]


def test_a_source_that_cannot_be_read_costs_only_the_cache(installed):
    (installed.kernels / "unreadable.py").mkdir()
    assert [installed.run(), installed.run()] == [(21, False), (21, False)]


def test_another_numba_compiles_again(installed, monkeypatch):
    installed.run()
    monkeypatch.setattr(numba, "__version__", "99.0")
    assert installed.run() == (21, False)


def test_each_type_of_argument_has_its_own_code(installed):
    (installed.kernels / "callee.py").write_text(CALLEE.replace("2 * x", "x[1, 0]"))
    plain = np.arange(16.0).reshape(4, 4)
    frozen = plain.copy()
    frozen.flags.writeable = False
    arrays = [plain, frozen, plain.T, plain[::2], plain.astype(np.float32)]
    for hits in 0, len(arrays):
        scale = installed.start("callee").scale
        assert [scale(array) for array in arrays] == [4, 4, 1, 8, 4]
        assert len(scale.stats.cache_hits) == hits


def flip_a_bit(content):
    """Spoil the machine code's header, so that the pickle around it is still sound."""
    at = content.find(b"\x7fELF") if b"\x7fELF" in content else len(content) // 2
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


@pytest.mark.parametrize(
    "spoil",
    [lambda content: b"", lambda content: content[:-40], flip_a_bit],
    ids=["empty", "truncated", "flipped"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(installed, spoil):
    installed.run()
    for path in installed.cached_files():
        path.write_bytes(spoil(path.read_bytes()))
    assert [installed.run(), installed.run()] == [(21, False), (21, True)]


def test_a_file_under_the_name_of_another_is_not_used(installed):
    scale = installed.start("callee").scale
    assert [scale(1), scale(0.25)] == [2, 0.5]
    first, second = installed.root.rglob("*.nbc")
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])
    scale = installed.start("callee").scale
    assert [scale(1), scale(0.25)] == [2, 0.5] and not scale.stats.cache_hits


def test_a_full_disk_costs_only_the_cache(installed):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    apply = installed.start().apply
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))  # a write stops after 100 bytes
    try:
        value = apply(10)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert value == 21 and not installed.cached_files()
    assert [installed.run(), installed.run()] == [(21, False), (21, True)]


def test_two_processes_may_publish_their_files_in_any_order(installed, monkeypatch):
    """Each compiles another signature into the cold cache, and sees nothing of the other."""
    published = []

    def hold_back(draft, path):
        published.append((Path(path), Path(draft).read_bytes()))
        os.unlink(draft)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", hold_back)
        installed.start("callee").scale(1)
        installed.start("callee").scale(0.25)
    assert len(published) >= 2
    for order in itertools.permutations(published):
        for path, content in order:
            path.write_bytes(content)
        scale = installed.start("callee").scale
        assert [scale(0.25), scale(2**60 + 1)] == [0.5, 2**61 + 2]
        assert len(scale.stats.cache_hits) == 2


def test_the_cache_of_other_functions_is_still_that_of_numba(installed):
    theirs = "import numba\n\n@numba.njit(cache=True)\ndef same(x):\n    return x\n"
    (installed.package / "theirs.py").write_text(theirs)
    for factor, hits in (3, 0), (4, 1):
        installed.set_factor(factor)
        installed.start()
        same = import_module("copied.theirs").same
        assert same(1) == 1 and len(same.stats.cache_hits) == hits
    assert list(installed.package.glob("__pycache__/theirs.*.nbi"))


def test_a_function_that_the_stamp_misses_is_not_cached(installed):
    outside = CALLEE.replace("._compile", "._kernels._compile")
    (installed.package / "outside.py").write_text(outside)
    assert import_module("copied.outside").scale(1) == 2
    assert not installed.cached_files()


def test_closures_do_not_get_the_code_of_one_another(installed):
    (installed.kernels / "factory.py").write_text(FACTORY)
    times = installed.start("factory").times
    assert [times(2)(10), times(3)(10)] == [20, 30]


def changed_method(*arguments):
    raise TypeError("it takes other arguments now")


@pytest.mark.parametrize(
    "move",
    [
        lambda patch: patch.setitem(sys.modules, "numba.core.caching", None),
        lambda patch: patch.delattr(caching, "CompileResultCacheImpl"),
        lambda patch: patch.delattr(caching.CacheImpl, "locator"),
        lambda patch: patch.setattr(caching.CompileResultCacheImpl, "reduce", changed_method),
        lambda patch: patch.setattr(caching.CompileResultCacheImpl, "rebuild", changed_method),
    ],
    ids=["module", "class", "attribute", "saving", "loading"],
)
def test_if_numba_moves_its_internals_kernels_are_compiled(installed, move, monkeypatch):
    installed.run()
    installed.set_factor(3)
    move(monkeypatch)
    assert [installed.run(), installed.run()] == [(31, False), (31, False)]


def test_the_kernels_import_without_two_private_names_of_numba(installed, monkeypatch):
    numba.njit(lambda: 0)()  # Numba itself must finish its imports first
    monkeypatch.delattr("numba.core.codegen.get_host_cpu_features")
    monkeypatch.setitem(sys.modules, "numba.core.compiler_lock", None)
    # A second copy of the type must not be registered with the Numba that the other tests use.
    monkeypatch.setattr("numba.extending.register_model", lambda kind: lambda model: model)
    for name in "type_callable", "lower_builtin":
        monkeypatch.setattr(f"numba.extending.{name}", lambda *_: lambda function: function)
    assert installed.start("_lanes").REGISTER == _kernels._lanes.REGISTER
    assert installed.run() == (21, False)
