"""GloVe: weighted least squares on log co-occurrence counts, fitted by AdaGrad."""

import numba
import numpy as np

from corpus import Corpus, Ids, Matrix

WINDOW = 10
EPOCHS = 25
LEARNING_RATE = 0.1
FULL_WEIGHT_COUNT = 10
WEIGHT_EXPONENT = 0.75


def glove(corpus: Corpus, dimensions: int, seed: int) -> Matrix:
    """A word's vector is the sum of its word and context vectors."""
    random = np.random.default_rng(seed)
    size = len(corpus.words)
    cells = corpus.word_by_word([1 / distance for distance in range(1, WINDOW + 1)]).tocoo()
    order = random.permutation(cells.nnz)
    words, contexts, counts = cells.row[order], size + cells.col[order], cells.data[order]
    targets = np.log(counts)
    weights = np.minimum(counts / FULL_WEIGHT_COUNT, 1) ** WEIGHT_EXPONENT

    # The words' rows come before the contexts'. The last column holds the biases.
    parameters = (random.random((2 * size, dimensions + 1)) - 0.5) / dimensions
    squares = np.ones_like(parameters)
    epoch = numba.njit(error_model="numpy", fastmath=True)(_epoch)
    for _ in range(EPOCHS):
        epoch(words, contexts, targets, weights, parameters, squares)
    return parameters[:size, :-1] + parameters[size:, :-1]


def _epoch(
    words: Ids, contexts: Ids, targets: Matrix, weights: Matrix, parameters: Matrix, squares: Matrix
) -> None:
    """Take one step per cell. `squares` sums each parameter's squared gradients."""
    bias = parameters.shape[1] - 1
    for cell in range(len(words)):
        word, context = parameters[words[cell]], parameters[contexts[cell]]
        word_squares, context_squares = squares[words[cell]], squares[contexts[cell]]
        prediction = word[bias] + context[bias]
        for k in range(bias):
            prediction += word[k] * context[k]
        error = weights[cell] * (prediction - targets[cell])

        for k in range(bias + 1):
            word_gradient = error if k == bias else error * context[k]
            context_gradient = error if k == bias else error * word[k]
            word_squares[k] += word_gradient**2
            context_squares[k] += context_gradient**2
            word[k] -= LEARNING_RATE * word_gradient / np.sqrt(word_squares[k])
            context[k] -= LEARNING_RATE * context_gradient / np.sqrt(context_squares[k])
