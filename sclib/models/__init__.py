"""Models: a class of parameters, a loss, and the bounds that follow from them.

A model is a description and holds no data, so it may be of any size. Its parameters may be
SymPy symbols, which makes ``bounds()[key].expr`` the general formula.

All four have the same core. Their ``bounds()`` returns a dict of :class:`~sclib.bounds.Bound`,
and their methods share these arguments:

- ``w``, a parameter, in the shape of a point of the model's ``manifold``;
- ``X``, an (n, p) array with one signal in each row;
- ``y``, labels, which only ``Supervised`` takes;
- ``weights``, an (n,) array of any signs;
- ``norm``, the name of a norm of :mod:`sclib.manifolds`.
"""

from ._analysis import Analysis
from ._dictionary import Dictionary
from ._pca import PCA
from ._supervised import Supervised

__all__ = ["PCA", "Analysis", "Dictionary", "Supervised"]
