"""The statistics of a result, as a table or as a page."""

import json as json_format
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, overload

import pandas as pd

from ._job import run
from ._labelled import Result, describe_result
from ._options import PathLike, as_bytes, as_path, spelled

_Pairs = PathLike | Sequence[tuple[str, str]]


def _describe_pairs(pairs: _Pairs | None) -> object:
    if pairs is None:
        return None
    if isinstance(pairs, str | os.PathLike):
        return as_path(pairs)
    if not pairs or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise ValueError("pairs takes a list of pairs of names, as in [('a', 'b')]")
    return [[as_bytes(name) for name in pair] for pair in pairs]


@overload
def summary(
    result: Result,
    measures: str | Sequence[str] | None = None,
    *,
    pairs: _Pairs | None = None,
    groups: bool = False,
    target: bool = False,
    differences: bool = False,
    words: bool = False,
    top: int | None = None,
    json: Literal[False] = False,
) -> pd.DataFrame: ...


@overload
def summary(
    result: Result,
    measures: str | Sequence[str] | None = None,
    *,
    pairs: _Pairs | None = None,
    groups: bool = False,
    target: bool = False,
    differences: bool = False,
    words: bool = False,
    top: int | None = None,
    json: Literal[True],
) -> dict[str, Any]: ...


def summary(
    result: Result,
    measures: str | Sequence[str] | None = None,
    *,
    pairs: _Pairs | None = None,
    groups: bool = False,
    target: bool = False,
    differences: bool = False,
    words: bool = False,
    top: int | None = None,
    json: bool = False,
) -> pd.DataFrame | dict[str, Any]:
    """Each pair's mean, sd and 95% interval in each bucket: the table of `rsa-gpu summary --csv`.

    Args:
        result: What `study`, `compare` or `open_result` returned, or a result's path.
        measures: Those to list (all that it holds).
        pairs: Only these pairs of models: a list of two names each, or a file of them.
        groups: Lists the means within and between the models' groups instead.
        target: Lists each model's score and tests instead, from a study with a `target`.
        differences: Lists the tests between those scores instead.
        words: Lists each word's agreement instead, from a study with `per_word`.
        top: With `words`, only so many from each end.
        json: Returns what `--json` prints, which has the buckets' means and the tests between them.

    >>> import numpy as np, rsa_gpu
    >>> x = np.random.default_rng(0).standard_normal((500, 16))
    >>> found = rsa_gpu.study({"whole": x, "half": x[:, :8]}, samples=5, sample_size=100)
    >>> summary(found)[["model_a", "model_b", "mean", "samples"]].round(1)
      model_a model_b  mean  samples
    0   whole    half   0.7        5
    """
    owners: list[object] = []
    found = run(
        "summary",
        borrowed=owners,
        result=describe_result(result, owners),
        pairs=_describe_pairs(pairs),
        options=spelled(
            measures=measures,
            groups=groups,
            target=target,
            differences=differences,
            words=words,
            top=top,
            json=json,
        ),
    )
    return dict(json_format.loads(found)) if json else pd.DataFrame(found)


def report(
    result: Result,
    out: PathLike,
    measures: str | Sequence[str] | None = None,
    *,
    order: Literal["tree", "list", "bucket"] = "tree",
    scale: tuple[float, float] | None = None,
    layers: str | Sequence[str] | None = None,
    against: str | Sequence[str] | None = None,
    no_csv: bool = False,
    force: bool = False,
) -> Path:
    """Writes a result's tables and figures to a folder, and returns the path of its web page.

    Args:
        result: What `study`, `compare` or `open_result` returned, or a result's path.
        out: The folder, which is made if need be.
        measures: Those to show in full, or "all" ("spearman").
        order: The models' order: by one "tree" for all figures, as in the "list", or by each
            "bucket"'s own tree.
        scale: The values that the colours span (those of all the figures).
        layers: The groups to draw layer by layer: a heat map of every two, and curves (up to four).
        against: The models or groups that those curves compare with (those that are no layers).
        no_csv: Leaves out the CSV files, which grow with the square of the models.
        force: Replaces the files of an earlier report.

    >>> report("rsa.h5", "report")  # doctest: +SKIP
    PosixPath('report/index.html')
    """
    owners: list[object] = []
    options = spelled(out=out, measures=measures, no_csv=no_csv, force=force)
    options |= spelled(order=order, scale=scale, layers=layers, against=against)
    described = describe_result(result, owners)
    return Path(run("report", borrowed=owners, result=described, options=options))
