"""The book's figures: one style, and the plots that several chapters draw."""

import math
from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from . import _validate as check
from .bounds import Bound

__all__ = ["bounds_and_gap", "filters", "use_book_style"]

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
_DASHES = ["-", "--", "-."]


def use_book_style() -> None:
    """Set Matplotlib's defaults. The white background keeps figures legible on a dark page."""
    plt.rcParams.update(
        {
            "axes.prop_cycle": plt.cycler(color=_COLOURS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "figure.constrained_layout.use": True,
            "figure.dpi": 140,
            "figure.facecolor": "white",
            "figure.figsize": (6.0, 3.6),
            "font.size": 11,
            "legend.fontsize": 10,
            "legend.frameon": False,
        }
    )


def bounds_and_gap(
    bounds: Mapping[str, Bound],
    sizes: ArrayLike,
    gaps: ArrayLike,
    *,
    up_to: float | None = None,
    delta: float = 0.05,
    gap_label: str = "measured gap",
    ax: Axes | None = None,
) -> Axes:
    """Plot labelled bounds, the trivial bound, and ``gaps`` at the sample ``sizes``, on log axes.

    The curves run to the sample size ``up_to``, by default the largest of ``sizes``.
    """
    sizes, gaps = check.array("sizes", sizes), check.array("gaps", gaps)
    if not bounds:
        raise check.refuse("bounds", bounds, "pass at least one, such as model.bounds()")
    if gaps.shape != sizes.shape:
        raise ValueError(f"gaps has shape {gaps.shape}: pass one for each size, {sizes.shape}.")
    last = sizes.max() if up_to is None else check.positive("up_to", up_to)
    grid = np.geomspace(sizes.min(), last, 200)
    ax = plt.subplots()[1] if ax is None else ax
    for index, (label, bound) in enumerate(bounds.items()):
        ax.loglog(grid, bound(grid, delta), _DASHES[index % len(_DASHES)], label=label)
    trivial = min(bound.trivial for bound in bounds.values())
    if math.isfinite(trivial):
        ax.axhline(trivial, color="0.4", linestyle=":", label="trivial bound")
    ax.loglog(sizes, gaps, "o", color="black", markersize=5, label=gap_label)
    ax.set(xlabel="number of signals $n$", ylabel="uniform gap")
    ax.legend()
    return ax


def filters(rows: ArrayLike, shape: tuple[int, int], *, ax: Axes | None = None) -> Axes:
    """Show each row as a tile of the given shape: grey is zero, and each has its own scale."""
    height, width = (check.count("shape", side) for side in shape)
    tiles = check.matrix("rows", rows, (None, height * width))
    across = math.ceil(math.sqrt(len(tiles)))
    down = math.ceil(len(tiles) / across)
    mosaic = np.full((down * (height + 1) - 1, across * (width + 1) - 1), np.nan)
    for index, tile in enumerate(tiles):
        top, left = index // across * (height + 1), index % across * (width + 1)
        scale = np.abs(tile).max() or 1
        mosaic[top : top + height, left : left + width] = tile.reshape(height, width) / scale
    ax = plt.subplots()[1] if ax is None else ax
    # Stopping short of white keeps a constant tile visible against the page.
    ax.imshow(mosaic, cmap="gray", vmin=-1.2, vmax=1.2, interpolation="nearest")
    ax.set_axis_off()
    return ax
