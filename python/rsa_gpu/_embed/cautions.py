"""What a user should know of the vectors before comparing them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .._job import warn
from .._options import option

# Why a word has no vector, by the name under which the record lists it.
_REASONS = {
    "absent": "absent from the corpus",
    "length": "only in sentences that are too short or too long",
    "unknown": "unknown to the tokenizer",
}
_ENOUGH_ROWS = 2000


def some_of(texts: Sequence[str]) -> str:
    """As in "5 ('a', 'b', 'c'...)"."""
    shown = ", ".join(repr(text if len(text) <= 40 else text[:37] + "...") for text in texts[:3])
    return f"{len(texts)} ({shown}{'...' if len(texts) > 3 else ''})"


def tell_left_out(left_out: Mapping[str, list[str]], kept: int, unit: str) -> None:
    """Raises ValueError if that is all of them."""
    lacking = sum(map(len, left_out.values()))
    reasons = "".join(f"\n  {_REASONS[key]}: {some_of(w)}" for key, w in left_out.items() if w)
    if not kept:
        raise ValueError(f"no {unit} can be given a vector{reasons}")
    if lacking:
        warn(f"left out {lacking} of {lacking + kept} {unit}s{reasons}")


def warn_of_twins(texts: Sequence[str], pieces: Sequence[list[int]], unit: str) -> None:
    """A tokenizer that lowers the case strips accents too."""
    by_pieces = defaultdict(list)
    for text, its_pieces in zip(texts, pieces, strict=True):
        by_pieces[tuple(its_pieces)].append(text)
    if twins := [" = ".join(alike) for alike in by_pieces.values() if len(alike) > 1]:
        warn(f"sets of {unit}s that the tokenizer cannot tell apart: {some_of(twins)}")


def largest_dimensions(vectors: NDArray[np.float32]) -> tuple[int, float]:
    """How many a hundredth of the dimensions is, and the most that so many have of the squared
    length of the rows as a cosine scales them."""
    squares = np.square(vectors[:: 1 + len(vectors) // _ENOUGH_ROWS], dtype=float)
    squares /= np.maximum(squares.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    few = max(1, vectors.shape[1] // 100)
    return few, float(np.sort(squares.mean(axis=0))[-few:].sum())


def warn_of_dominant_dimensions(layers: Mapping[str, NDArray[np.float32]]) -> None:
    found = {name: largest_dimensions(vectors) for name, vectors in layers.items()}
    if shares := [f"{name} ({share:.0%})" for name, (_, share) in found.items() if share > 1 / 3]:
        warn(
            "a few dimensions dominate the cosines: a hundredth of them hold much of the squared "
            f"length in layer {', '.join(shares)}\n  give those models the field center=zscore, "
            f"as {option('center', 'zscore')} does for all"
        )
