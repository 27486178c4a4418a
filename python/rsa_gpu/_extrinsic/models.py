"""The models, which the engine keeps open, and their vectors for a dataset."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._job import run
from .._model import rows_in
from .._options import as_bytes, as_path
from .._study import with_models
from .dataset import Dataset

_MEAN_LENGTH = 5  # It suits the networks' first weights and their steps.


class OpenModels:
    """Checks the output, and all the rows that the datasets need. Raises ValueError."""

    def __init__(self, datasets: Sequence[Dataset], keywords: Mapping[str, Any]) -> None:
        tasks, out = keywords["tasks"], keywords["out"]
        inputs = [path for dataset in datasets for path in dataset.source.paths()]
        inputs += [inner for path in inputs if path.is_dir() for inner in path.rglob("*")]
        inputs += [Path(tasks)] if isinstance(tasks, str | os.PathLike) else []
        self._owners: list[object] = []
        given = with_models({key: keywords[key] for key in ("models", "lists")}, self._owners)
        lists = given["options"].get("models", [])
        found = run(
            "open_probes",
            borrowed=self._owners,
            quiet=keywords["quiet"],
            lists=lists,
            models=given["models"],
            words=[list(map(as_bytes, dataset.words)) for dataset in datasets],
            inputs=[*lists, *map(as_path, inputs)],
            out=None if out is None else as_path(out),
            threads=keywords["threads"],
            **{name: bool(keywords[name]) for name in ("keep_case", "accept_row_count", "force")},
        )
        self._handle = found["handle"]
        self.described: list[dict[str, Any]] = found["models"]

    def _run(self, task: str, **request: Any) -> Any:
        return run(task, borrowed=self, quiet=True, handle=int(self._handle[0]), **request)

    def rows(self, model: int, dataset: int) -> tuple[Any, NDArray[np.bool_]]:
        """Those of the dataset's words that the model has, and which words those are."""
        found = self._run("probe_rows", model=model, dataset=dataset)
        return rows_in(found), found["known"].astype(bool)

    def write(self, columns: Sequence[str], rows: Sequence[Sequence[Any]], record: str) -> None:
        self._run("write_probes", columns=columns, rows=rows, record=record)


def scale_of(rows: Any, counts: Any) -> float:
    """The factor that gives the rows, each so many times, the usual mean length."""
    if sparse.issparse(rows):
        squares = rows.astype(float).power(2).sum(axis=1)
    else:
        squares = np.einsum("ij,ij->i", rows, rows, dtype=float)
    total = (np.sqrt(squares) * counts).sum()
    return float(_MEAN_LENGTH * counts.sum() / total) if total else 1.0


def by_word_number(rows: Any, known: NDArray[np.bool_], scale: float) -> Any:
    """In float32, with zeros for number 0 and for each word that the model lacks."""
    numbers = np.flatnonzero(known) + 1
    parts = np.full(len(numbers), scale, rows.dtype), (numbers, np.arange(len(numbers)))
    spread = sparse.csr_array(parts, (len(known) + 1, len(numbers)))
    return (spread @ rows).astype(np.float32, copy=False)
