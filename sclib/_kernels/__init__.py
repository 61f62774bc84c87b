"""Numba kernels. They check nothing: each sits behind a validating function.

No kernel calls one in another file, because Numba's disk cache would miss edits to the callee.
"""
