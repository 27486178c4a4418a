"""The figures that show a matrix."""

from typing import TYPE_CHECKING

import numpy as np

from ._plot_labels import Data, label_axis, name_bucket, name_ticks, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Colormap, Normalize

_MOST_WITH_DOTS = 30
_MOST_WITH_VALUES = 20
_MOST_WITH_NAMES = 100


def _scale(data: Data) -> tuple["Colormap", "Normalize"]:
    from matplotlib.colors import ListedColormap, Normalize

    *levels, missing = data["scale"]["palette"]
    return ListedColormap(levels).with_extremes(bad=missing), Normalize(*data["scale"]["range"])


def _colour_bar(ax: "Axes", drawn: "ScalarMappable", data: Data, left: float) -> None:
    bar = ax.inset_axes((left, 0.2, 0.035, 0.6))
    ax.figure.colorbar(drawn, bar, label=f"Mean {data['label']}")


def _write(ax: "Axes", x: int, y: int, value: float, count: int, colour: str = "black") -> None:
    text = "×" if np.isnan(value) else f"{value:z.2f}".replace("0.", ".")
    ax.text(x, y, text, ha="center", va="center", size="small" if count < 13 else 7, color=colour)


def _dots_and_values(ax: "Axes", data: Data) -> "ScalarMappable":
    from matplotlib.collections import EllipseCollection

    count = len(data["values"])
    rows, columns = np.triu_indices(count, 1)
    values = data["values"][rows, columns]
    widths = 0.92 * np.sqrt(np.abs(np.nan_to_num(values)))
    cmap, norm = _scale(data)
    dots = EllipseCollection(
        widths,
        widths,
        0,
        units="xy",
        offsets=np.column_stack([columns, rows]),
        offset_transform=ax.transData,
        edgecolors="grey",
        linewidths=0.3,
        array=values,
        cmap=cmap,
        norm=norm,
    )
    ax.add_collection(dots)
    for x, y, value in zip(rows.tolist(), columns.tolist(), values, strict=True):
        _write(ax, x, y, value, count)
        if np.isnan(value):
            _write(ax, y, x, value, count)
    return dots


def _name_models(ax: "Axes", data: Data) -> None:
    """Too many for their names go by their groups', if those mostly lie together."""
    count = len(data["names"])
    runs = [run for run in data["runs"] if run[3] >= count / 50]
    if count <= _MOST_WITH_NAMES or len(runs) < 2 or 2 * sum(run[3] for run in runs) < count:
        name_ticks(ax.xaxis, data["names"])
        name_ticks(ax.yaxis, data["names"])
        return
    for axis, turn in ((ax.xaxis, 90), (ax.yaxis, 0)):
        middles = [first + (size - 1) / 2 for _, _, first, size in runs]
        axis.set_ticks(middles, [plain(run[0]) for run in runs], rotation=turn)
        for label, run in zip(axis.get_ticklabels(), runs, strict=True):
            label.set_color(run[1])
    for _, colour, first, size in data["runs"]:
        style = {"color": colour, "linewidth": 5, "clip_on": False, "zorder": 3}
        ax.vlines(-0.5, first - 0.5, first + size - 0.5, **style)
        ax.hlines(count - 0.5, first - 0.5, first + size - 0.5, **style)


def correlations(ax: "Axes", data: Data) -> None:
    from matplotlib.collections import LineCollection

    count = len(data["names"])
    if count <= _MOST_WITH_DOTS:
        drawn = _dots_and_values(ax, data)
    else:
        drawn = ax.imshow(data["values"], *_scale(data))
    _name_models(ax, data)
    ax.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5), aspect="equal")
    name_bucket(ax, data)
    if data["branches"]:
        tree = ax.inset_axes((1.02, 0, 0.22, 1))
        branches = [np.transpose(branch) for branch in data["branches"]]
        width = 0.8 if count <= _MOST_WITH_NAMES else 0.3
        tree.add_collection(LineCollection(branches, color="black", linewidth=width))
        tree.autoscale_view()
        tree.set(xlabel=data["tree"], xlim=(0, None), ylim=ax.get_ylim(), yticks=[])
        tree.spines[["top", "left", "right"]].set_visible(False)
    _colour_bar(ax, drawn, data, 1.29 if data["branches"] else 1.04)


def groups(ax: "Axes", data: Data) -> None:
    values = data["values"]
    is_squarish = max(values.shape) <= 2.5 * min(values.shape)
    image = ax.imshow(values, *_scale(data), aspect="equal" if is_squarish else "auto")
    label_axis(ax.xaxis, data["columns"])
    label_axis(ax.yaxis, data["rows"])
    name_bucket(ax, data)
    _colour_bar(ax, image, data, 1.04)
    if max(values.shape) > _MOST_WITH_VALUES:
        return
    lightness = image.to_rgba(values)[..., :3] @ (0.2126, 0.7152, 0.0722)
    for (y, x), value in np.ndenumerate(values):
        _write(ax, x, y, value, max(values.shape), "white" if lightness[y, x] < 0.53 else "black")


def layers(ax: "Axes", data: Data) -> None:
    groups(ax, data)
    ax.invert_yaxis()
