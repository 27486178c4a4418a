"""GloVe (Pennington et al., 2014), with the original program's defaults.

That program is in no package, and the last kept binding does not install on Python 3.13.
"""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from numpy.typing import NDArray

from .training import Training, Vectors, without_unseen

_LEARNING_RATE = np.float32(0.05)
_WEIGHT_EXPONENT = 0.75
_CELLS_AT_ONCE = 1 << 15  # For each worker.


@numba.njit(nogil=True, fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def descend(
    rows: NDArray[np.int64],
    columns: NDArray[np.int64],
    counts: Vectors,
    x_max: float,
    parameters: Vectors,
    squares: Vectors,
) -> None:
    """A step of AdaGrad for each cell. A row of `parameters` is a vector and then its bias, and
    `squares` has the sums of their squared gradients."""
    bias = parameters.shape[1] - 1
    for cell in range(len(counts)):
        word, context = parameters[rows[cell]], parameters[columns[cell]]
        word_squares, context_squares = squares[rows[cell]], squares[columns[cell]]
        prediction = word[bias] + context[bias]
        for k in range(bias):
            prediction += word[k] * context[k]
        weight = min(counts[cell] / x_max, 1.0) ** _WEIGHT_EXPONENT
        error = np.float32(weight * (prediction - np.log(counts[cell])))

        for k in range(bias + 1):
            word_gradient = error if k == bias else error * context[k]
            context_gradient = error if k == bias else error * word[k]
            word[k] -= _LEARNING_RATE * word_gradient / np.sqrt(word_squares[k])
            context[k] -= _LEARNING_RATE * context_gradient / np.sqrt(context_squares[k])
            word_squares[k] += word_gradient * word_gradient
            context_squares[k] += context_gradient * context_gradient


def glove(training: Training) -> Vectors:
    """The sum of a word's vectors as a word and as a context."""
    counts, random = training.counts("harmonic"), training.random()
    size, dimensions = counts.shape[0], training.design.dimensions
    words = np.repeat(np.arange(size, dtype=np.int32), np.diff(counts.indptr))
    # The contexts' rows follow the words'.
    parameters = (random.random((2 * size, dimensions + 1), np.float32) - 0.5) / dimensions
    squares = np.ones_like(parameters)
    # The count that has the full weight. Its authors take 100 for billions of tokens, and 10 for
    # their demo's millions, of which few cells would weigh anything.
    x_max = min(max(training.corpus.size / 1e6, 10.0), 100.0)

    def learn(cells: NDArray[np.int64]) -> None:
        rows, columns = words[cells].astype(np.int64), size + counts.indices[cells].astype(np.int64)
        descend(rows, columns, counts.data[cells], x_max, parameters, squares)

    order, step = np.arange(counts.nnz), _CELLS_AT_ONCE * training.workers
    with ThreadPoolExecutor(training.workers) as pool:
        for epoch in range(training.epochs):
            random.shuffle(order)
            for start in range(0, counts.nnz, step):
                training.show(epoch * counts.nnz + start, training.epochs * counts.nnz)
                list(pool.map(learn, np.array_split(order[start:][:step], training.workers)))
    return without_unseen(parameters[:size, :-1] + parameters[size:, :-1], counts)
