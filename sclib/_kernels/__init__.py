"""Numba kernels. They check nothing: each sits behind a validating function.

Numba's disk cache misses edits to a callee in another file: run `make clean` after editing one.
"""
