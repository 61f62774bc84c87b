"""Models: a class of parameters, a loss, and the bounds that follow from them.

A model is a description and holds no data, so it may be of any size. Its parameters may be
SymPy symbols, which makes ``bounds()[key].expr`` the general formula.
"""

from ._analysis import Analysis
from ._dictionary import Dictionary
from ._pca import PCA
from ._supervised import Supervised

__all__ = ["PCA", "Analysis", "Dictionary", "Supervised"]
