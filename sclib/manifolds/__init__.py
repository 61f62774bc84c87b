"""The sets that learned matrices range over: how to move on them, and how large they are.

A cover is asked for in a named norm. From the smallest to the largest:

``"row"``
    the largest Euclidean length of a row, of any factor;
``"operator"``
    the largest singular value, of any factor;
``"frobenius"``
    the Euclidean length of all entries together.

Examples
--------
>>> from sclib.manifolds import Oblique
>>> {norm: Oblique(p=3, d=4).cover(norm).C for norm in ("row", "operator", "frobenius")}
{'row': 3, 'operator': 6, 'frobenius': 6}
"""

from ._nets import greedy_net
from ._oblique import Oblique, Product
from ._protocol import Cover, Manifold
from ._stiefel import Stiefel

__all__ = ["Cover", "Manifold", "Oblique", "Product", "Stiefel", "greedy_net"]
