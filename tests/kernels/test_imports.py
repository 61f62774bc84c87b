"""What the kernels take from elsewhere."""

import pkgutil
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from diagrams.architecture import imports
from llvmlite import binding
from numba import config
from numba.extending import is_jitted
from packaging.requirements import Requirement

from sclib import _kernels
from sclib._kernels import _lanes

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
REQUIREMENTS = [Requirement(line) for line in PROJECT["project"]["dependencies"]]
IMPORTS = [name for path in Path(_kernels.__file__).parent.rglob("*.py") for name in imports(path)]


def test_no_constant_or_callee_comes_from_outside_the_stamped_folder():
    assert {name[1] for name in IMPORTS if name[0] == "sclib"} == {"_kernels"}


def test_every_kernel_has_a_disk_cache():
    """Its loss is silent, so this is what notices a Numba that has moved its internals."""
    found = pkgutil.iter_modules(_kernels.__path__, "sclib._kernels.")
    values = [value for module in found for value in vars(import_module(module.name)).values()]
    kernels = [one for one in filter(is_jitted, values) if "inline" not in one.targetoptions]
    assert kernels and all(kernel.stats.cache_path for kernel in kernels)


def test_the_packages_that_they_import_are_declared():
    packages = {name[0] for name in IMPORTS} - sys.stdlib_module_names - {"sclib"}
    assert packages <= {requirement.name for requirement in REQUIREMENTS}


@pytest.mark.parametrize(
    ("system", "machine", "admitted"),
    [("darwin", "x86_64", False), ("darwin", "arm64", True), ("linux", "x86_64", True)],
)
def test_an_intel_mac_gets_a_numba_that_has_a_wheel(system, machine, admitted):
    platform = {"sys_platform": system, "platform_machine": machine}
    ranges = [
        requirement.specifier
        for requirement in REQUIREMENTS
        if requirement.name == "numba"
        if requirement.marker is None or requirement.marker.evaluate(platform)
    ]
    assert all("0.62.1" in versions for versions in ranges)
    assert all("0.63.0" in versions for versions in ranges) == admitted


def unknown_cpu():
    raise RuntimeError("failed to get host cpu features.")


@pytest.mark.parametrize(
    ("host", "chosen", "avx", "wide"),
    [
        (lambda: {"avx512f": True}, None, 1, True),
        (lambda: {"avx512f": True}, None, 0, False),
        (lambda: {"avx512f": True}, "", 1, False),
        (lambda: {"avx512f": False}, None, 1, False),
        (lambda: {"neon": True}, None, 1, False),
        (unknown_cpu, None, 1, False),
        (unknown_cpu, "+avx2,+avx512f", 1, True),
    ],
)
def test_the_line_follows_the_cpu_that_numba_compiles_for(host, chosen, avx, wide, monkeypatch):
    monkeypatch.setattr(binding, "get_host_cpu_features", host)
    monkeypatch.setattr(config, "CPU_FEATURES", chosen)
    monkeypatch.setattr(config, "ENABLE_AVX", avx)
    assert _lanes._compiles_for_avx512() == wide
