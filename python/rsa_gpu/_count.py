"""Counts the contexts of a corpus's words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ._job import run
from ._options import PathLike, as_path, spelled


class Counts(NamedTuple):
    """A matrix of words by contexts. `frequencies` are the words', before any subsampling."""

    matrix: csr_array
    words: list[str]
    contexts: list[str]
    frequencies: NDArray[np.int64]

    def __repr__(self) -> str:
        return f"<Counts of {len(self.words)} words by {len(self.contexts)} contexts>"


def count(
    corpus: PathLike | Sequence[PathLike],
    context: str,
    *,
    weight: Literal["count", "harmonic", "ppmi"] = "count",
    min_count: int | None = None,
    lowercase: bool | None = None,
    subsample: float | None = None,
    seed: int | None = None,
    max_contexts: int | None = None,
    min_context_count: int | None = None,
    documents: Literal["marked", "paragraph", "sentence", "file"] | None = None,
    dependency_columns: tuple[int, int] | str | None = None,
    enhanced: bool | None = None,
    format: str | None = None,
    out: PathLike | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    force: bool | None = None,
    quiet: bool = False,
) -> Counts:
    """Counts each word's contexts, as `rsa-gpu count` does. Each keyword is that command's option.

    Args:
        corpus: One file or several, of plain, tagged or parsed text.
        context: "window:N", "filtered" or "typed" dependencies, or "document".
        weight: Counts (int64), sums of 1 / distance in a window, or smoothed PPMI (both float32).
        min_count: Leaves out rarer words, before windows are taken.
        subsample, seed: Keeps a token with probability sqrt(subsample / its word's share).
        max_contexts, min_context_count: Keep only the most frequent contexts.
        documents: What a document is. By default a file's marks say, or else each sentence is one.
        dependency_columns: Where a vertical file has the head and the relation, from 1.
        enhanced: Counts CoNLL-U's enhanced dependencies too.
        format: "conllu", "vertical", "word/TAG", "word_TAG" or "text", if the content cannot tell.
        out: Also writes NAME.npz, NAME.vocab and NAME.contexts.
        memory: Limits the working buffers. The matrix that is returned comes on top.

    Returns:
        `matrix` in CSR, with its `words` by falling frequency, its `contexts`, and `frequencies`.

    >>> ppmi = count("wiki.txt", "window:2", weight="ppmi", min_count=100)  # doctest: +SKIP
    >>> Model(ppmi.matrix, ppmi.words)  # doctest: +SKIP
    """
    found = run("count", options=spelled(**locals()), quiet=quiet)
    columns, starts = found["columns"], found["row_starts"]
    if len(columns) <= np.iinfo(np.int32).max:
        starts = starts.astype(np.int32)  # Or SciPy would widen the columns to match.
    shape = len(found["words"]), len(found["contexts"])
    matrix = csr_array((found["values"], columns, starts), shape)
    return Counts(matrix, found["words"], found["contexts"], found["frequencies"])


class Tokens(NamedTuple):
    """The tokens that `count` would count, as numbers. The starts end with the length of `ids`."""

    words: list[str]
    frequencies: NDArray[np.int64]
    ids: NDArray[np.int32]
    sentence_starts: NDArray[np.int64]
    document_starts: NDArray[np.int64]
    relations: list[str]
    arcs: NDArray[np.int32]  # Rows of a head's word, its dependent's, and their relation.


def read_tokens(
    corpus: PathLike | Sequence[PathLike],
    folder: PathLike,
    *,
    dependencies: bool = False,
    quiet: bool = False,
    **keywords: object,
) -> Tokens:
    """Takes keywords of `count`. The arrays are mapped from files that it writes in `folder`."""

    def mapped(name: str, dtype: str) -> NDArray[Any]:
        path = Path(folder, name).expanduser()
        return np.memmap(path, dtype, "r") if path.stat().st_size else np.empty(0, dtype)

    options = spelled(corpus=corpus, context="typed" if dependencies else None, **keywords)
    found = run("read_tokens", options=options, folder=as_path(folder), quiet=quiet)
    return Tokens(
        ids=mapped("ids", "i4"),
        sentence_starts=mapped("sentence_starts", "i8"),
        document_starts=mapped("document_starts", "i8"),
        arcs=mapped("arcs", "i4").reshape(-1, 3),
        **found,
    )
