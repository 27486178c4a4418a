"""Latent Dirichlet allocation by collapsed Gibbs sampling."""

import numba
import numpy as np

from corpus import Corpus, Ids, Matrix

SWEEPS = 200
TOPIC_PRIOR = 0.1
WORD_PRIOR = 0.01


def lda(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    """A word's vector counts its tokens in each topic after the last sweep."""
    random = np.random.default_rng(seed)
    words, passages = corpus.token_word, corpus.token_passage
    topics = random.integers(dimensions, size=len(words))
    by_word = np.zeros((len(corpus.words), dimensions))
    by_passage = np.zeros((passages[-1] + 1, dimensions))
    np.add.at(by_word, (words, topics), 1)
    np.add.at(by_passage, (passages, topics), 1)

    sweep = numba.njit(error_model="numpy")(_sweep)
    for _ in range(SWEEPS):
        sweep(words, passages, topics, by_word, by_passage, random.random(len(words)))
    return by_word


def _sweep(
    words: Ids, passages: Ids, topics: Ids, by_word: Matrix, by_passage: Matrix, draws: Matrix
) -> None:
    """Redraw every token's topic given all the others, and update the counts in place."""
    sizes = by_word.sum(axis=0) + WORD_PRIOR * len(by_word)
    cumulative = np.empty_like(sizes)
    for token in range(len(words)):
        word, passage = by_word[words[token]], by_passage[passages[token]]
        old = topics[token]
        word[old] -= 1
        passage[old] -= 1
        sizes[old] -= 1

        total = 0.0
        for topic in range(len(sizes)):
            total += (word[topic] + WORD_PRIOR) * (passage[topic] + TOPIC_PRIOR) / sizes[topic]
            cumulative[topic] = total

        new = np.searchsorted(cumulative, draws[token] * total)
        topics[token] = new
        word[new] += 1
        passage[new] += 1
        sizes[new] += 1
