"""One look for every figure."""

import matplotlib.pyplot as plt

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
DASHES = ["-", "--", "-.", (0, (8, 2)), (0, (3, 1, 1, 1, 1, 1))]


def use_book_style() -> None:
    """Set Matplotlib's defaults. The white background keeps figures legible on a dark page.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from sclib.plots import use_book_style
    >>> use_book_style()
    >>> plt.plot([0, 1])[0].get_color()
    '#0072B2'
    """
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
