"""The matrix count models, but for GloVe."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
from gensim.models import LdaModel, LogEntropyModel, LsiModel
from gensim.utils import FakeDict
from scipy.sparse import csc_array, csr_array
from scipy.sparse.linalg import LinearOperator, svds

from .training import Passes, Training, Vectors, without_unseen

# Of the greatest singular value. Below it lies the float32 matrix's rounding.
_NEGLIGIBLE = 1e-6


def ppmi(training: Training) -> csr_array:
    return training.counts("ppmi")


def svd(training: Training) -> Vectors:
    """U alone, the strongest dimension first. Those beyond the matrix's rank are zero."""
    weights = training.counts("ppmi").astype(np.float64)
    products = itertools.count()

    def multiply(vector: Vectors) -> Vectors:
        training.show(next(products), 0)
        return np.asarray(weights @ vector)

    watched = LinearOperator(
        weights.shape, multiply, weights.T.dot, weights.dot, weights.dtype, weights.T.dot
    )
    left, values, _ = svds(watched, training.design.dimensions, rng=training.random())
    left[:, values < _NEGLIGIBLE * values.max()] = 0
    return without_unseen(left[:, np.argsort(-values)], weights)


def _bags(documents: csc_array) -> Iterator[list[tuple[int, int]]]:
    for start, end in itertools.pairwise(documents.indptr):
        words, counts = documents.indices[start:end], documents.data[start:end]
        yield list(zip(words.tolist(), counts.tolist(), strict=True))


def _documents(training: Training, counts: csr_array, passes: int) -> Passes:
    return Passes(training, partial(_bags, counts.tocsc()), counts.shape[1], passes)


def lsa(training: Training) -> Vectors:
    counts, dimensions = training.counts(), training.design.dimensions
    documents = _documents(training, counts, passes=3)  # The weights take two.
    model = LsiModel(
        LogEntropyModel(documents)[documents],
        dimensions,
        FakeDict(counts.shape[0]),
        random_seed=training.settings.seed,
    )
    left = model.projection.u[:, :dimensions]  # gensim leaves out those beyond the rank.
    return without_unseen(np.pad(left, [(0, 0), (0, dimensions - left.shape[1])]), counts)


def lda(training: Training) -> Vectors:
    """A word's probability in each topic."""
    counts = training.counts()
    model = LdaModel(
        _documents(training, counts, training.epochs),
        training.design.dimensions,
        FakeDict(counts.shape[0]),
        passes=training.epochs,
        eval_every=None,
        random_state=training.settings.seed,
    )
    return without_unseen(model.get_topics().T, counts)
