"""Models that gensim trains by negative sampling: SGNS, CBOW and fastText."""

import numpy as np
from gensim.models import FastText, Word2Vec

from corpus import Corpus, Matrix

# With more than one worker, the result would depend on the threads' timing.
SETTINGS = {"window": 2, "negative": 10, "sample": 1e-4, "min_count": 1, "workers": 1}


def sgns(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    model = Word2Vec(
        corpus.paragraphs, vector_size=dimensions, sg=1, epochs=15, seed=seed, **SETTINGS
    )
    return np.asarray(model.wv[corpus.words], dtype=np.float64)


def cbow(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    model = Word2Vec(
        corpus.paragraphs, vector_size=dimensions, alpha=0.05, epochs=15, seed=seed, **SETTINGS
    )
    return np.asarray(model.wv[corpus.words], dtype=np.float64)


def fasttext(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    """Skip-gram over words and their character n-grams."""
    model = FastText(
        corpus.paragraphs, vector_size=dimensions, sg=1, epochs=10, seed=seed, **SETTINGS
    )
    return np.asarray(model.wv[corpus.words], dtype=np.float64)
