"""The book's figures: one style, and the plots that several chapters draw.

Each plot draws on the Matplotlib axes ``ax``, or else on a new figure, and returns the axes.
To see one outside a notebook, call ``matplotlib.pyplot.show()``.
"""

from ._filters import filters
from ._gaps import bounds_and_gap
from ._recovery import recovery_boxes, recovery_curves
from ._sliders import with_sliders
from ._style import use_book_style

__all__ = [
    "bounds_and_gap",
    "filters",
    "recovery_boxes",
    "recovery_curves",
    "use_book_style",
    "with_sliders",
]
