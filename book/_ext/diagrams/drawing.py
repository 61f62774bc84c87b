"""Labelled boxes, and arrows between them."""

from dataclasses import dataclass
from graphlib import TopologicalSorter

from matplotlib.figure import Figure

_FILLS = ["#EEEEEE", "#CFE8F8", "#FBE3B8", "#C6EBDD", "#F1D7E6", "#FAF5BE"]
_INCHES_PER_ROW = 0.62


@dataclass(frozen=True)
class Box:
    label: str
    x: float  # from 0 at the left to 1 at the right
    row: float  # from 0 at the top
    group: int = 0


@dataclass(frozen=True)
class Graph:
    boxes: dict[str, Box]
    arrows: list[tuple[str, str]]
    verb: str  # what an arrow says, for readers who cannot see it

    def in_words(self) -> str:
        facts = (f"{tail} {self.verb} {head}" for tail, head in self.arrows)
        return f"Boxes joined by arrows: {'; '.join(facts)}."


def reach(needs: dict[str, set[str]]) -> dict[str, set[str]]:
    """Map each name to all that it needs, directly or not."""
    found: dict[str, set[str]] = {}
    for name in TopologicalSorter(needs).static_order():
        found[name] = needs[name].union(*(found[other] for other in needs[name]))
    return found


def draw(graph: Graph) -> Figure:
    last = max(box.row for box in graph.boxes.values())
    figure = Figure(figsize=(7, _INCHES_PER_ROW * (last + 1)), facecolor="white")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(last + 0.5, -0.5))
    ax.set_axis_off()
    frames = {}
    for name, box in graph.boxes.items():
        frame = {"boxstyle": "round,pad=0.35", "facecolor": _FILLS[box.group], "edgecolor": "0.4"}
        text = ax.text(box.x, box.row, box.label, ha="center", va="center", size=10, bbox=frame)
        frames[name] = text.get_bbox_patch()
    for tail, head in graph.arrows:
        start, end = ((graph.boxes[name].x, graph.boxes[name].row) for name in (tail, head))
        style = {
            "arrowstyle": "-|>",
            "color": "0.3",
            "patchA": frames[tail],
            "patchB": frames[head],
        }
        ax.annotate("", end, start, arrowprops=style)
    return figure
