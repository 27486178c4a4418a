"""Which properties of models go with better scores."""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from ._job import run
from ._options import PathLike, as_path, spelled

_Table: TypeAlias = PathLike | pd.DataFrame


def _as_file(table: _Table, spare: Path) -> PathLike:
    """One reader serves files and frames alike."""
    if isinstance(table, str | os.PathLike):
        return table
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"a table is a path or a DataFrame, not a {type(table).__name__}")
    table.to_csv(spare, index=not pd.api.types.is_integer_dtype(table.index))
    return spare


def factors(
    scores: _Table | Sequence[_Table],
    factors: _Table,
    *,
    out: PathLike | None = None,
    metric: str | Sequence[str] | None = None,
    min_gain: float | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Tests the models' properties against their ranks and fits a regression tree, as `rsa-gpu
    factors` does. Returns what its `--json` prints.

    Args:
        scores: What `evaluate` or `extrinsic` returned or wrote, or a list of those.
        factors: A table with a row for each model, and a column for each of their properties.
        out: Also writes a web page and its figures to this folder.
        metric: Those to rank by, where a dataset has several ("spearman" and "3cosadd").
        min_gain: What a split of the tree must add to R squared: rpart's cp (0.01).
        force: Replaces the files of an earlier page.

    >>> factors(["scores.csv", "extrinsic.csv"], "factors.csv")["tree"]["r2"]  # doctest: +SKIP
    0.65
    """
    tables = scores if isinstance(scores, Sequence) and not isinstance(scores, str) else [scores]
    with tempfile.TemporaryDirectory() as folder:
        files = [_as_file(one, Path(folder, f"scores[{i}]")) for i, one in enumerate(tables)]
        options = spelled(factors=_as_file(factors, Path(folder, "factors")), out=out, force=force)
        options |= spelled(metric=metric, min_gain=min_gain)
        found = run("factors", scores=[as_path(file) for file in files], options=options)
    return dict(json.loads(found))
