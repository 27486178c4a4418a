"""Random indexing with the weights of Sahlgren et al. (2016), which no kept library has."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .training import Training, Vectors

_SIGNS = (1, 1, 1, 1, -1, -1, -1, -1)
_DECAY = 60
_TOKENS_AT_ONCE = 1 << 18


def index_vectors(training: Training, shift: int = 0) -> csr_array:
    """A row for each word, rotated by `shift`."""
    size, dimensions = len(training.corpus.words), training.design.dimensions
    random = training.random()
    places = np.ravel([random.choice(dimensions, len(_SIGNS), replace=False) for _ in range(size)])
    starts = len(_SIGNS) * np.arange(size + 1)
    return csr_array(
        (np.tile(_SIGNS, size), (places + shift) % dimensions, starts), (size, dimensions), float
    )


def _weights(ids: NDArray[np.int32], seen: NDArray[np.int64]) -> Vectors:
    """exp(-60 f / V) for each token, where up to and with it, its word has come f times and there
    were V different words. `seen` has the counts before these tokens, and gets those after."""
    order = np.argsort(ids, kind="stable")
    ranked = ids[order]
    running = np.empty(len(ids), np.int64)
    running[order] = seen[ranked] + 1 + np.arange(len(ids)) - np.searchsorted(ranked, ranked)
    different = np.count_nonzero(seen) + np.cumsum(running == 1)
    seen += np.bincount(ids, minlength=len(seen))
    return np.asarray(np.exp(-_DECAY * running / different))


def random_indexing(training: Training, *, permuted: bool) -> Vectors:
    """Each token adds its weighted index vector to its neighbours. If `permuted`, that is rotated
    one place back for the words that it precedes, and one forward for those that it follows."""
    tokens, size = training.tokens(subsampled=True), len(training.corpus.words)
    indexes = {side: index_vectors(training, side if permuted else 0) for side in (-1, 1)}
    distances = np.arange(1, (training.design.window or 0) + 1)
    step = max(_TOKENS_AT_ONCE * 10 // max(len(distances), 10), 1)
    vectors, seen = np.zeros((size, training.design.dimensions)), np.zeros(size, np.int64)
    for start in range(0, len(tokens.ids), step):
        training.show(start, len(tokens.ids))
        contexts = tokens.ids[start : start + step]
        weights, places = _weights(contexts, seen), start + np.arange(len(contexts))
        following = np.searchsorted(tokens.sentence_starts, places, side="right")
        first, end = tokens.sentence_starts[following - 1], tokens.sentence_starts[following]
        for side, index in indexes.items():
            neighbours = places[:, None] - side * distances
            within = (first[:, None] <= neighbours) & (neighbours < end[:, None])
            token = np.nonzero(within)[0]
            cells = tokens.ids[neighbours[within]], contexts[token]
            gain = (csr_array((weights[token], cells), (size, size)) @ index).tocoo()
            vectors[gain.row, gain.col] += gain.data
    return vectors
