"""The finished scores of a run that has yet to end, in OUT.partial."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .._library import __version__
from .._options import PathLike
from .dataset import Dataset


def key_of(dataset: Dataset, vectors: Any, settings: object) -> str:
    """Of all that a score depends on, so that no stale one is ever taken."""
    problem = dataset.problem
    arrays = [dataset.answers, problem.labels, problem.nominals]
    arrays += [array for texts in problem.texts for array in (texts.words, texts.starts)]
    is_sparse = sparse.issparse(vectors)
    arrays += [vectors.data, vectors.indices, vectors.indptr] if is_sparse else [vectors]
    shapes = [array.shape for array in arrays]
    facts = __version__, problem.task, problem.held_out_start, shapes, settings
    digest = hashlib.sha256(repr(facts).encode())
    for array in arrays:
        digest.update(np.ravel(array).data)
    return digest.hexdigest()


class Journal:
    def __init__(self, out: PathLike | None) -> None:
        self.path = None if out is None else Path(f"{Path(out).expanduser()}.partial")
        self.entries: dict[str, dict[str, Any]] = {}
        if self.path and self.path.exists():
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # A kill may have cut it.
                    self.entries.update(json.loads(line))

    def add(self, key: str, entry: dict[str, Any]) -> None:
        if self.path and key not in self.entries:
            with self.path.open("a") as file:
                file.write("\n" + json.dumps({key: entry}))
            self.entries[key] = entry

    def remove(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)
