"""The book's figures: one style, and the plots that several chapters draw."""

from ._filters import filters
from ._gaps import bounds_and_gap
from ._recovery import recovery_boxes, recovery_curves
from ._style import use_book_style

__all__ = ["bounds_and_gap", "filters", "recovery_boxes", "recovery_curves", "use_book_style"]
