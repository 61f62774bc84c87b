"""Matplotlib's artists as SVG paths, which a page can draw over a picture of the figure."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

#: The attributes of an SVG path, and under ``clip`` the rectangle outside which it is hidden.
Shape = dict[str, Any]

_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


def shapes_of(artists: Iterable[Artist], figure: Figure) -> list[Shape]:
    """In the figure's pixels, counted from its top left corner, and in the order of drawing."""
    recorder = _Recorder(figure)
    for artist in sorted(artists, key=lambda artist: artist.get_zorder()):
        artist.draw(recorder)
    return recorder.shapes


class _Recorder(RendererBase):
    """Matplotlib reduces markers, collections and text to calls of ``draw_path``."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.shapes: list[Shape] = []
        self._figure = figure
        self._flip = Affine2D().scale(1, -1).translate(0, figure.bbox.height)

    def flipy(self) -> bool:
        return False

    def points_to_pixels(self, points: Any) -> Any:
        return np.multiply(points, self._figure.dpi / 72)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        outline = ""
        width = self.points_to_pixels(gc.get_linewidth())
        segments = path.iter_segments(transform + self._flip, snap=None, stroke_width=width)
        for points, code in segments:
            outline += _COMMANDS[code] + _numbers(points) if code in _COMMANDS else "Z"
        shape: Shape = {"d": outline, "fill": "none"} | self._stroke(gc)
        if rgbFace is not None:
            alpha = gc.get_alpha() if gc.get_forced_alpha() else None
            shape["fill"] = to_hex(to_rgba(rgbFace, alpha), keep_alpha=True)
        if clip := gc.get_clip_rectangle():
            corner = self._flip.transform((clip.x0, clip.y1))
            shape["clip"] = _numbers([*corner, clip.width, clip.height])
        self.shapes.append(shape)

    def _stroke(self, gc: GraphicsContextBase) -> Shape:
        if not gc.get_linewidth():
            return {}
        _, dashes = gc.get_dashes()
        return {
            "stroke": to_hex(gc.get_rgb(), keep_alpha=True),
            "stroke-width": _numbers([self.points_to_pixels(gc.get_linewidth())]),
            "stroke-linecap": gc.get_capstyle().replace("projecting", "square"),
            "stroke-dasharray": _numbers(self.points_to_pixels(dashes or [0])),
        }


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{round(value, 1):g}" for value in values)
