"""The predict models, by gensim's negative sampling."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from gensim.models import Doc2Vec, FastText, Word2Vec
from gensim.models.doc2vec import TaggedDocument
from gensim.models.word2vec import MAX_WORDS_IN_BATCH
from scipy.sparse import csr_array

from .training import Passes, Training, Vectors, without_unseen

_NEGATIVES = 15
_FAST_RATE = 0.05  # The learning rate of word2vec's CBOW and of fastText. SGNS starts at half that.
_CONTEXTS_AT_ONCE = 16


def _common(training: Training) -> dict[str, Any]:
    return {
        "vector_size": training.design.dimensions,
        "negative": _NEGATIVES,
        "min_count": 1,
        "seed": training.settings.seed,
        "workers": training.workers,
    }


def _in_windows(training: Training, kind: type[Word2Vec], **settings: object) -> Vectors:
    tokens = training.tokens(subsampled=False)  # gensim subsamples anew in each epoch.
    words = np.array(tokens.words, object)
    # gensim drops the end of a longer sentence.
    starts = tokens.sentence_starts
    long = np.flatnonzero(np.diff(starts) > MAX_WORDS_IN_BATCH)
    cuts = [np.arange(starts[i], starts[i + 1], MAX_WORDS_IN_BATCH) for i in long]
    starts = np.union1d(starts, np.concatenate(cuts)) if cuts else starts
    ids = np.asarray(tokens.ids)

    def sentences() -> Iterator[list[str]]:
        return (words[ids[start:end]].tolist() for start, end in itertools.pairwise(starts))

    window, sample = training.design.window, training.settings.subsample
    model = kind(window=window, sample=sample, **_common(training), **settings)
    model.build_vocab_from_freq(dict(zip(words, tokens.frequencies.tolist(), strict=True)))
    passes = Passes(training, sentences, len(starts) - 1, training.epochs)
    model.train(passes, total_words=len(ids), epochs=training.epochs)
    return np.asarray(model.wv.vectors[[model.wv.key_to_index[word] for word in words]])


def _hands(counts: csr_array) -> Any:
    """Into how many hands each word's contexts are dealt."""
    return -(-counts.sum(axis=1) // _CONTEXTS_AT_ONCE)


def dealt_pairs(counts: csr_array, random: np.random.Generator) -> Iterator[tuple[int, list[int]]]:
    """A word and a few of its contexts at a time, in random order, until every pair has come as
    often as it was counted."""
    hands = _hands(counts)
    first_hand = np.concatenate([[0], np.cumsum(hands)])
    pairs_before = np.concatenate([[0], np.cumsum(counts.data)])
    order = random.permutation(first_hand[-1])
    for block in np.array_split(order, len(order) // 4096 + 1):
        words = np.searchsorted(first_hand, block, side="right") - 1
        start, end = pairs_before[counts.indptr[words]], pairs_before[counts.indptr[words + 1]]
        first_pair = start + block - first_hand[words]
        pairs = first_pair[:, None] + hands[words, None] * np.arange(_CONTEXTS_AT_ONCE)
        sizes = (pairs < end[:, None]).sum(axis=1)
        cells = np.searchsorted(pairs_before, pairs, side="right") - 1
        contexts = counts.indices.take(cells, mode="clip")
        for word, hand, size in zip(words.tolist(), contexts.tolist(), sizes.tolist(), strict=True):
            yield word, hand[:size]


def _in_dependencies(training: Training) -> Vectors:
    """Doc2Vec's bag of words is skip-gram with any contexts, as in word2vecf: the word stands for
    the document, and its contexts for the text, from which the negative samples are drawn too."""
    counts, random = training.counts(), training.random()
    names = np.array([str(context) for context in range(counts.shape[1])], object)

    def documents() -> Iterator[TaggedDocument]:
        return (TaggedDocument(names[hand], [word]) for word, hand in dealt_pairs(counts, random))

    model = Doc2Vec(dm=0, sample=0, **_common(training))
    model.dv.index_to_key = list(range(counts.shape[0]))  # As a pass over the documents would find.
    model.build_vocab_from_freq(dict(zip(names, counts.sum(axis=0).tolist(), strict=True)))
    passes = Passes(training, documents, int(_hands(counts).sum()), training.epochs)
    model.train(passes, total_examples=len(passes), epochs=training.epochs)
    return without_unseen(model.dv.vectors, counts)


def sgns(training: Training) -> Vectors:
    if training.design.is_syntactic:
        return _in_dependencies(training)
    # word2vecf takes every pair in the window.
    return _in_windows(training, Word2Vec, sg=1, shrink_windows=False)


def cbow(training: Training) -> Vectors:
    return _in_windows(training, Word2Vec, alpha=_FAST_RATE)


def ngram_buckets(words: int) -> int:
    """fastText's two million, unless a small vocabulary would leave nearly all of them unused."""
    return min(2_000_000, 100 * words)


def fasttext(training: Training) -> Vectors:
    buckets = ngram_buckets(len(training.corpus.words))
    return _in_windows(training, FastText, sg=1, alpha=_FAST_RATE, bucket=buckets)
