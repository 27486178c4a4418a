"""The tagged corpus, cut to its vocabulary, and the count matrices that the models start from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ids: TypeAlias = NDArray[np.int64]
Matrix: TypeAlias = NDArray[np.float64]

PASSAGE_LENGTH = 100


@dataclass(frozen=True)
class Corpus:
    """A word's id is its place in `words`, which has the most frequent first."""

    words: list[str]
    tags: dict[str, Counter[str]]
    paragraphs: list[list[str]]
    token_word: Ids
    token_paragraph: Ids

    @property
    def token_passage(self) -> Ids:
        """Passages of equal length are the documents of LSA and LDA."""
        return np.arange(len(self.token_word), dtype=np.int64) // PASSAGE_LENGTH

    def word_by_word(self, weights: Sequence[float]) -> csr_array:
        """Count neighbours on both sides within a paragraph; weights[0] is for adjacent words."""
        shape = (len(self.words), len(self.words))
        counts = csr_array(shape)
        for distance, weight in enumerate(weights, start=1):
            together = self.token_paragraph[:-distance] == self.token_paragraph[distance:]
            left = self.token_word[:-distance][together]
            right = self.token_word[distance:][together]
            counts += csr_array((np.full(len(left), weight), (left, right)), shape=shape)
        return counts + counts.T

    def word_by_passage(self) -> csr_array:
        return csr_array((np.ones(len(self.token_word)), (self.token_word, self.token_passage)))


def read_corpus(path: Path, min_count: int) -> Corpus:
    """Read the output of tag.py, dropping words that occur fewer than `min_count` times."""
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    paragraphs = []
    for line in path.read_text(encoding="ascii").splitlines():
        pairs = [token.split("/") for token in line.split()]
        for word, tag in pairs:
            tags[word][tag] += 1
        paragraphs.append([word for word, _ in pairs])

    kept = {word: counts for word, counts in tags.items() if counts.total() >= min_count}
    words = sorted(kept, key=lambda word: (-kept[word].total(), word))
    ids = {word: index for index, word in enumerate(words)}
    paragraphs = [[word for word in paragraph if word in kept] for paragraph in paragraphs]
    return Corpus(
        words=words,
        tags=kept,
        paragraphs=paragraphs,
        token_word=np.array([ids[word] for paragraph in paragraphs for word in paragraph]),
        token_paragraph=np.repeat(np.arange(len(paragraphs)), [len(p) for p in paragraphs]),
    )
