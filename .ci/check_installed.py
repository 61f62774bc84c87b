"""The checks that try-install runs inside its fresh environment."""

import doctest
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import sclib

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = Path(sclib.__file__).resolve().parent


def files() -> None:
    """Every file of the checkout's package was installed, data included."""
    source = ROOT / "sclib"
    names = [path.relative_to(source) for path in source.rglob("[!.]*") if path.is_file()]
    shipped = [name for name in names if "__pycache__" not in name.parts]
    missing = sorted(str(name) for name in shipped if not (PACKAGE / name).exists())
    assert shipped and not missing, f"not installed: {missing}"


def readme() -> None:
    result = doctest.testfile(str(ROOT / "README.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed, result


def uncached() -> None:
    """Every module imports, and a kernel runs, where Numba has nowhere to write."""
    for module in pkgutil.walk_packages(sclib.__path__, "sclib."):
        import_module(module.name)
    codes = sclib.coding.omp([[3, 1]], [[1, 0], [0, 1]], n_nonzero=1)
    assert codes.values.tolist() == [[3, 0]], codes
    cache = import_module("sclib._kernels.omp").omp.stats.cache_path
    assert cache is None, f"{cache} was writable, so this tested nothing"


if __name__ == "__main__":
    assert PACKAGE.is_relative_to(Path(sys.prefix).resolve()), f"sclib came from {PACKAGE}"
    {"files": files, "readme": readme, "uncached": uncached}[sys.argv[1]]()
