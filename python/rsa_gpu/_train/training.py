"""What a family's trainer is given."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .._count import Tokens
from .corpus import Corpus
from .designs import Design
from .settings import Settings

Vectors: TypeAlias = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Training:
    """A trainer gives a row for each of the corpus's words, in order."""

    corpus: Corpus
    design: Design
    settings: Settings
    workers: int
    show: Callable[[int, int], None]  # So many steps are done, of so many (0 if that is unknown).

    @property
    def epochs(self) -> int:
        return self.settings.epochs or 1

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.settings.seed)

    def counts(self, weight: str = "count") -> csr_array:
        return self.corpus.counts(self.design, self.settings, weight)

    def tokens(self, *, subsampled: bool) -> Tokens:
        return self.corpus.tokens(self.settings.subsample if subsampled else 0, self.settings.seed)


class Passes:
    """A corpus as gensim reads it: anew for each pass. Reading it shows the progress."""

    def __init__(
        self, training: Training, one_pass: Callable[[], Iterable[Any]], length: int, passes: int
    ) -> None:
        self._show, self._one_pass = training.show, one_pass
        self._length, self._done, self._total = length, 0, length * passes

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        for item in self._one_pass():
            if self._done % 256 == 0:
                self._show(min(self._done, self._total), self._total)
            self._done += 1
            yield item


def without_unseen(vectors: Vectors, counts: csr_array) -> Vectors:
    """A word without a context gets zeros, in place of its random start or of rounding noise."""
    vectors[np.diff(counts.indptr) == 0] = 0
    return vectors
