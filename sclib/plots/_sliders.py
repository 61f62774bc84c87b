"""A figure that is computed at every setting of a few sliders."""

import base64
import io
import itertools
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sclib import _validate as check

from ._shapes import shapes_of

_MOST_SETTINGS = 1000


@dataclass(frozen=True)
class _Shown:
    text: str
    still: str = field(repr=False)
    table: dict[str, Any] = field(repr=False)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        # The book's site reads the table from the output's metadata.
        return {"image/png": self.still, "text/plain": self.text}, {"sclib_sliders": self.table}


def with_sliders(
    ax: Axes,
    draw: Callable[..., str],
    sliders: Mapping[str, Sequence[float]],
    *,
    start: Sequence[float],
    hint: str = "",
    legend_columns: int = 3,
) -> Any:
    """Draw a figure at every setting of some sliders, for a page of the book.

    Make the result the last line of a cell. A notebook shows the figure at ``start``, and the
    book's site adds the sliders. Whatever is in the figure before the call stays fixed. So do the
    limits of its axes: set them so that they suit every setting.

    Parameters
    ----------
    ax : Axes
        Any axes of the figure. ``draw`` may use the others too.
    draw : callable
        Takes one value of each slider, adds lines, patches or text to the axes, and returns a
        sentence that says what they show. Name the colours, and use no images.
    sliders : mapping
        The label of each slider, and its values. At most 1,000 settings in all.
    start : sequence of float
        The first value of each slider.
    hint : str
        What the reader should try. It is shown with the sliders.
    legend_columns : int
        Whatever has a label at ``start`` is named in a legend, above the figure.

    Returns
    -------
    object
        For a notebook to display. Its ``text`` is the sentence at ``start``.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from sclib.plots import with_sliders
    >>> ax = plt.subplots()[1]
    >>> def draw(slope):
    ...     ax.plot([0, 1], [0, slope], color="C0")
    ...     return f"The line ends at {slope}."
    >>> with_sliders(ax, draw, {"slope": [-1, 0, 1]}, start=[1]).text
    'The line ends at 1.'
    """
    if not isinstance(ax, Axes) or not isinstance(figure := ax.figure, Figure):
        raise check.refuse("ax", ax, "pass axes from plt.subplots")
    if not isinstance(hint, str):
        raise check.refuse("hint", hint, "pass a sentence")
    check.function("draw", draw)
    columns = check.count("legend_columns", legend_columns)
    values = _values(sliders)
    positions = _positions(start, values)
    plt.close(figure)  # or a notebook would show it a second time

    fixed = set(_artists(figure))
    text = draw(*(options[position] for options, position in zip(values, positions, strict=True)))
    if any(axes.get_legend_handles_labels()[0] for axes in figure.axes):
        figure.legend(loc="outside upper center", ncols=columns, columnspacing=1, handlelength=1.6)
    still = _picture(figure)
    # From here on, every setting must fit the same background.
    figure.set_layout_engine("none")
    for axes in figure.axes:
        axes.set_autoscale_on(False)
    _take_away(figure, fixed)
    table = {
        "size": [float(side) for side in figure.bbox.size],
        "background": _picture(figure),
        "hint": hint,
        "sliders": [
            {"label": label, "values": [f"{value:,g}" for value in options], "start": position}
            for label, options, position in zip(sliders, values, positions, strict=True)
        ],
    }
    return _Shown(text, still, table | _frames(figure, fixed, draw, values))


def _values(sliders: Any) -> list[list[float]]:
    remedy = "map each label to a list of two or more numbers"
    if not isinstance(sliders, Mapping) or not sliders:
        raise check.refuse("sliders", sliders, remedy)
    arrays = [check.array("sliders", options) for options in sliders.values()]
    if any(options.ndim != 1 or len(options) < 2 for options in arrays):
        raise check.refuse("sliders", sliders, remedy)
    settings = math.prod(map(len, arrays))
    if settings > _MOST_SETTINGS:
        raise ValueError(f"sliders have {settings:,} settings: use at most {_MOST_SETTINGS:,}")
    return [list(options) for options in sliders.values()]


def _positions(start: Any, values: list[list[float]]) -> list[int]:
    wanted = check.array("start", start).ravel()
    positions = [
        next((i for i, value in enumerate(options) if math.isclose(value, one)), -1)
        for one, options in zip(wanted, values, strict=False)
    ]
    if len(wanted) != len(values) or -1 in positions:
        raise check.refuse("start", start, "pass one of the values of each slider")
    return positions


def _frames(
    figure: Figure, fixed: set[Artist], draw: Callable[..., str], values: list[list[float]]
) -> dict[str, Any]:
    """The last slider runs fastest. A shape that several frames share is listed once."""
    numbers: dict[str, int] = {}
    frames = []
    for setting in itertools.product(*values):
        text = draw(*setting)
        shapes = shapes_of([one for one in _artists(figure) if one not in fixed], figure)
        listed = [numbers.setdefault(json.dumps(shape), len(numbers)) for shape in shapes]
        frames.append({"text": text, "shapes": listed})
        _take_away(figure, fixed)
    return {"frames": frames, "shapes": [json.loads(shape) for shape in numbers]}


def _artists(figure: Figure) -> list[Artist]:
    return [artist for axes in figure.axes for artist in axes.get_children()]


def _take_away(figure: Figure, fixed: set[Artist]) -> None:
    for artist in _artists(figure):
        if artist not in fixed:
            artist.remove()


def _picture(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi="figure", bbox_inches=figure.bbox_inches)
    return base64.b64encode(file.getvalue()).decode()
