"""Models that weight and reduce a count matrix: PPMI, SVD, LSA and random indexing."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from corpus import Corpus, Matrix

WINDOW = (1.0, 1.0)
CONTEXT_SMOOTHING = 0.75
INDEX_SIGNS = (1, 1, -1, -1)
STOP_WORDS = 100


def ppmi(corpus: Corpus, dimensions: int, _seed: int) -> Matrix:
    """Positive pointwise mutual information with the most frequent words as contexts."""
    return np.asarray(_full_ppmi(corpus)[:, :dimensions].toarray())


def svd(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    """The PPMI matrix over all contexts, reduced."""
    return _reduce(_full_ppmi(corpus), dimensions, seed)


def lsa(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    """The word-by-passage matrix with log-entropy weights, reduced."""
    cells = corpus.word_by_passage().tocoo()
    share = cells.data / cells.sum(axis=1)[cells.row]
    entropy = np.bincount(cells.row, weights=-share * np.log(share))
    cells.data = np.log1p(cells.data) * (1 - entropy / np.log(cells.shape[1]))[cells.row]
    return _reduce(cells.tocsr(), dimensions, seed)


def random_indexing(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    """Sum the sparse index vectors of each word's neighbours, except the most frequent ones."""
    random = np.random.default_rng(seed)
    index = np.zeros((len(corpus.words), dimensions))
    for row in index:
        row[random.choice(dimensions, len(INDEX_SIGNS), replace=False)] = INDEX_SIGNS
    index[:STOP_WORDS] = 0
    return np.asarray(corpus.word_by_word(WINDOW) @ index)


def _full_ppmi(corpus: Corpus) -> csr_array:
    cells = corpus.word_by_word(WINDOW).tocoo()
    totals = cells.sum(axis=1)
    smoothed = totals**CONTEXT_SMOOTHING
    expected = totals[cells.row] * smoothed[cells.col] / smoothed.sum()
    cells.data = np.maximum(np.log(cells.data / expected), 0)
    return cells.tocsr()


def _reduce(matrix: csr_array, dimensions: int, seed: int) -> Matrix:
    """The leading left singular vectors, strongest first, not weighted by the singular values."""
    left, values, _ = svds(matrix, k=dimensions, rng=np.random.default_rng(seed))
    return np.asarray(left[:, np.argsort(-values)])
