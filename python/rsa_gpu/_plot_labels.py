"""Text in the figures that matplotlib draws."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

Data = Mapping[str, Any]
NAME_POINTS = 8


def plain(text: str) -> str:
    """matplotlib would read what stands between two dollar signs as a formula."""
    return text.replace("$", r"\$")


def name_bucket(ax: "Axes", data: Data) -> None:
    ax.set_title(plain(f"Bucket “{data['bucket']}”"))


def name_ticks(axis: "Axis", names: Sequence[str], are_numbers: bool = False) -> None:
    """Names the rows or columns 0, 1, 2...: all, or every so many if they are too many."""
    most = 16 if are_numbers else 100
    stride = next(s * 10**e for e in range(9) for s in (1, 2, 5) if len(names) <= most * s * 10**e)
    stride *= 1 if are_numbers or stride == 1 else 2
    shown = [plain(name) for name in names[::stride]]
    style: dict[str, Any] = {"size": "medium" if len(shown) <= 30 else 6}
    if axis.axis_name == "x" and not are_numbers and sum(map(len, shown)) > 30:  # type: ignore[attr-defined]
        turn = 45 if len(shown) <= 30 else 90
        style |= {"rotation": turn, "ha": "right", "va": "center", "rotation_mode": "anchor"}
    axis.set_ticks(range(0, len(names), stride), shown, **style)


def label_axis(axis: "Axis", labels: Data) -> None:
    name_ticks(axis, labels["names"], labels["are_numbers"])
    axis.set_label_text(plain(textwrap.fill(labels["title"], 40)))


def name_points(
    ax: "Axes",
    names: Sequence[str],
    x: Sequence[float],
    y: Sequence[float],
    colours: Sequence[str] | None = None,
) -> None:
    """Puts each name in the nearest line above or below its point that nothing else has taken."""
    from matplotlib.transforms import Bbox

    ax.autoscale_view()
    ax.apply_aspect()
    points = 72 / ax.figure.dpi
    places = ax.transData.transform(np.column_stack([x, y])) * points
    taken = [Bbox([place - 2, place + 2]) for place in places]
    lines = [*sorted(range(-12, 13), key=abs), 0]
    for i, (name, place) in enumerate(zip(names, places, strict=True)):
        width = 0.6 * NAME_POINTS * len(name)
        sides = (1, -1) if place[0] + width < ax.bbox.x1 * points else (-1, 1)
        for line, side in ((line, side) for line in lines for side in sides):
            offset = (side * (5 if line == 0 else 12), line * (NAME_POINTS + 2))
            corner = place + offset - (width * (side < 0), NAME_POINTS / 2)
            box = Bbox([corner, corner + (width, NAME_POINTS)])
            if not box.count_overlaps(taken):
                break
        taken.append(box)
        pointer = {"arrowstyle": "-", "color": "grey", "lw": 0.5, "shrinkA": 0}
        ax.annotate(
            plain(name),
            (x[i], y[i]),
            offset,
            textcoords="offset points",
            size=NAME_POINTS,
            color=colours[i] if colours else None,
            ha="left" if side > 0 else "right",
            va="center",
            arrowprops=pointer | {"relpos": (float(side < 0), 0.5)} if line else None,
        )
