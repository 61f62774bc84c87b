"""Pay once, before the first fork, for what no mutant changes."""

import gc
import os
import pkgutil
from importlib import import_module

_LIBRARIES = ["scipy.integrate", "scipy.optimize", "scipy.stats", "sklearn.linear_model"]


def preload() -> None:
    """Of sclib, import only the kernels: a module that is already imported cannot be altered."""
    os.environ["MPLBACKEND"] = "agg"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["SCLIB_QUIET"] = "1"
    import numba
    import sympy as sp

    from sclib import _kernels

    kernels = pkgutil.iter_modules(_kernels.__path__, "sclib._kernels.")
    for name in [*_LIBRARIES, *(found.name for found in kernels)]:
        import_module(name)
    # Both libraries put off much of their start until the first use.
    numba.njit(lambda: 0)()
    x = sp.Symbol("x", positive=True)
    sp.lambdify(x, sp.Piecewise((sp.Max(sp.log(x + 2), 1), x > 1), (0, True)), "numpy")
    gc.freeze()  # or each fork's collector would copy every page
