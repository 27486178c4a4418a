"""The report's figures in matplotlib. The engine works out all that is drawn."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import _plot_matrices as matrices
from ._job import run
from ._labelled import Result, describe_result
from ._options import as_bytes, spelled
from ._plot_labels import Data, label_axis, name_bucket, name_points, name_ticks, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BLUE, _VERMILION = "#0072b2", "#d55e00"


def _error_bars(estimates: list[list[float]]) -> tuple[np.ndarray, np.ndarray]:
    """The means, and how far their intervals reach down and up, as errorbar() takes them."""
    means, lows, highs = np.transpose(estimates)
    return means, np.abs([means - lows, highs - means])


def _shade_ceiling(span: Callable[..., object], data: Data) -> None:
    if not np.isnan(data["ceiling"][0]):
        span(*data["ceiling"], color="grey", alpha=0.3, label="noise ceiling")


def _map(ax: "Axes", data: Data) -> None:
    from matplotlib.lines import Line2D

    named = data["named"]
    style = {"s": 30} if len(named) == len(data["x"]) else {"s": 10, "alpha": 0.6}
    ax.scatter(data["x"], data["y"], c=data["colours"], linewidths=0, **style)
    ax.set_xlabel(f"Dimension 1 ({data['shares'][0]:.0%})")
    ax.set_ylabel(f"Dimension 2 ({data['shares'][1]:.0%})")
    ax.set_title(plain(f"Models by {data['label']}, bucket “{data['bucket']}”"))
    ax.margins(0.15)
    ax.set_aspect("equal", "datalim")
    if data["groups"]:
        dots = [Line2D([], [], color=colour, marker="o", ls="") for _, colour in data["groups"]]
        names = [plain(name) for name, _ in data["groups"]]
        columns = max(1, 60 // (6 + max(map(len, names))))
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.12)}
        ax.legend(dots, names, ncols=columns, frameon=False, fontsize="small", **place)  # type: ignore[call-overload]
    name_points(ax, *([data[key][i] for i in named] for key in ("names", "x", "y", "colours")))


def _curve(ax: "Axes", data: Data) -> None:
    count = len(data["layers"]["names"])
    few = count <= 50
    _shade_ceiling(ax.axhspan, data)
    for name, colour, estimates in data["lines"]:
        means, errors = _error_bars(estimates)
        label = plain(name) + (" (no values)" if np.isnan(means).all() else "")
        ax.errorbar(
            range(count),
            means,
            errors,
            color=colour,
            marker="o",
            markersize=4 if few else 1,
            capsize=2 if few else 0,
            elinewidth=1 if few else 0.4,
            # matplotlib leaves out of a legend what starts with an underscore.
            label=f" {label}" if label.startswith("_") else label,
        )
    label_axis(ax.xaxis, data["layers"])
    ax.set_ylabel(f"Mean {data['label']}")
    ax.set_ylim(bottom=min(0, ax.get_ylim()[0]))
    ax.legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    name_bucket(ax, data)


def _target(ax: "Axes", data: Data) -> None:
    means, errors = _error_bars(data["scores"])
    _shade_ceiling(ax.axvspan, data)
    ax.barh(range(len(means)), means, xerr=errors, color=data["colours"], alpha=0.75, capsize=2)
    for row, mark in enumerate(data["marks"]):
        ax.text(1.01, row, mark, transform=ax.get_yaxis_transform(), va="center")
        if np.isnan(means[row]):
            ax.text(0, row, " no value", va="center", size="small", color="grey")
    name_ticks(ax.yaxis, data["names"])
    ax.set_ylim(len(means) - 0.4, -0.6)
    ax.set_xlabel(plain(f"Mean {data['label']} with “{data['target']}”"))
    if len(means) < data["models"]:
        ax.set_ylabel(f"The best {len(means)} of {data['models']} models")
    if not np.isnan(data["ceiling"][0]):
        place = (sum(data["ceiling"]) / 2, 1.005)
        top = ax.get_xaxis_transform()
        ax.text(*place, "noise ceiling", transform=top, ha="center", va="bottom", color="grey")
    name_bucket(ax, data)
    ax.set_title(ax.get_title(), pad=16)


def _spread(ax: "Axes", data: Data) -> None:
    boxes = [box | {"label": plain(box["label"])} for box in data["boxes"]]
    diamond = {"marker": "D", "markerfacecolor": _VERMILION, "markeredgecolor": "black"}
    style = {"meanprops": diamond, "medianprops": {"color": "black", "linewidth": 2}}
    ax.bxp(boxes, orientation="horizontal", showmeans=True, showfliers=False, **style)  # type: ignore[arg-type]
    for row, box in enumerate(boxes, 1):
        if len(box["means"]) > 500:  # They would merge into a bar.
            continue
        lanes = np.random.default_rng(0).uniform(-0.15, 0.15, len(box["means"]))
        ax.scatter(box["means"], row + lanes, s=8, color=_BLUE, alpha=0.5, linewidths=0)
    ax.invert_yaxis()
    ax.set_xlabel(f"Mean {data['label']} of a pair of models")


def _frequency(ax: "Axes", data: Data) -> None:
    for series in data["series"]:
        means, errors = _error_bars(series["estimates"])
        ax.errorbar(series["x"], means, errors, color=series["colour"], marker="o", ms=4, capsize=3)
    kind = "frequency rank" if data["by_rank"] else "count"
    ax.set(xscale="log", xlabel=f"Median {kind} of the sampled words")
    ax.set_ylabel(f"Mean {data['label']} over pairs")
    ax.margins(0.15)
    names, x, y = ([v for s in data["series"] for v in s[key]] for key in ("names", "x", "y"))
    name_points(ax, names, x, y, [s["colour"] for s in data["series"] for _ in s["x"]])


def _words(ax: "Axes", data: Data) -> None:
    ax.scatter(data["x"], data["y"], s=6, color=_BLUE, alpha=0.3, linewidths=0)
    ax.plot(data["trend"]["x"], data["trend"]["y"], color=_VERMILION, linewidth=2.5)
    ends = data["ends"]
    ax.scatter(ends["x"], ends["y"], s=12, color="black")
    kind = "Frequency rank" if data["by_rank"] else "Count"
    ax.set(xscale="log", xlabel=f"{kind} of the word")
    ax.set_ylabel(f"The word’s mean {data['label']} over pairs")
    ax.set_title(plain(f"Agreement on each word, bucket “{data['bucket']}”"))
    name_points(ax, ends["names"], ends["x"], ends["y"])


_FIGURES: dict[str, Callable[["Axes", Data], None]] = {
    "correlations": matrices.correlations,
    "layers": matrices.layers,
    "groups": matrices.groups,
    "curve": _curve,
    "target": _target,
    "map": _map,
    "spread": _spread,
    "frequency": _frequency,
    "words": _words,
}


def _figure_size(data: Data) -> tuple[float, float]:
    """In inches: enough for every row, and for long names beside and below."""
    names = data["rows"]["names"] if "rows" in data else data.get("names", [])
    room = 0.075 * max(map(len, names), default=0)
    if "lines" in data:
        return 6.4 + 0.065 * max(len(line[0]) for line in data["lines"]), 4
    if "scores" in data:
        return 5.5 + room, 1.6 + min(0.25 * len(names), 8)
    if "values" not in data:
        return (6.4, 4.8) if len(names) <= 12 else (8, 7)
    side = float(np.clip(0.28 * max(data["values"].shape), 3, 8 if "tree" in data else 5.6))
    return (1.5 if data.get("branches") else 1.1) * side + room + 1.7, side + 0.7 * room + 1.1


def plot(
    result: Result,
    figure: Literal[
        "correlations", "map", "spread", "frequency", "words", "groups", "layers", "curve", "target"
    ] = "correlations",
    *,
    bucket: str | None = None,
    measure: str = "spearman",
    order: Literal["tree", "list", "bucket"] = "tree",
    scale: tuple[float, float] | None = None,
    layers: str | Sequence[str] | None = None,
    against: str | Sequence[str] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draws one of the report's figures, and returns its axes to be restyled.

    Args:
        result: What `study`, `compare` or `open_result` returned, or a result's path.
        figure: "correlations" of all pairs, with their tree; a "map" of the models; each bucket's
            "spread" over the pairs; the buckets' means against "frequency"; the "words" of a study
            with `per_word`; the means of "groups"; a heat map of two groups' "layers"; a "curve"
            over one group's layers; or each model against the study's "target".
        bucket: Which one, for the figures that show one, if the result has several.
        measure: Any that the result holds.
        order: The models' order: by one "tree" for all figures, as in the "list", or by this
            "bucket"'s own tree.
        scale: The values that the colours span (the measure's, in all buckets).
        layers: For "layers", the groups of the rows and of the columns, or one for both. For a
            "curve", its group. By default, the first whose names look like those of layers.
        against: The models or groups that a "curve" compares with (the target, with its noise
            ceiling, or else those that are no layers).
        ax: Where to draw. By default, in a new figure.

    >>> plot("rsa.h5", "map", bucket="low-freq").figure.savefig("map.pdf")  # doctest: +SKIP
    >>> plot("rsa.h5", "layers", layers=["bert", "gpt2"])  # doctest: +SKIP
    """
    if figure not in _FIGURES:
        raise ValueError(f"there is no figure {figure!r}\n  choose from {', '.join(_FIGURES)}")
    owners: list[object] = []
    data = run(
        "figure",
        borrowed=owners,
        result=describe_result(result, owners),
        figure=figure,
        bucket=as_bytes(bucket or ""),
        options=spelled(measures=measure, order=order, scale=scale, layers=layers, against=against),
    )
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=_figure_size(data), layout="constrained").add_subplot()
    _FIGURES[figure](ax, data)
    return ax
