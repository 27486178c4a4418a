"""Logistic regressions on the sum of a text's vectors, and on those of a window side by side."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression

from .dataset import Integers, Problem
from .tasks import TAGGING
from .training import Outcome, Tracker, score_of

STRENGTHS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)  # scikit-learn's C.
_ITERATIONS = 500
_BLOCK = 256  # Of texts.


class WindowRegression:
    """LogisticRegression on vectors[windows].reshape(len(windows), -1), without making that.

    For CoNLL-2003 and 2000 dimensions it would take 8 GB. Here each distinct word is multiplied
    with the weights once, which is also several times less work.
    """

    def __init__(self, vectors: Any, tracker: Tracker) -> None:
        self.C = 1.0
        self._vectors, self._tracker = vectors, tracker
        self._weights: NDArray[np.float64] | None = None

    def _factors(self, windows: Integers) -> tuple[Any, Any]:
        """The distinct words' vectors, and ones at [window, word and place]."""
        words, numbers = np.unique(windows, return_inverse=True)
        width = windows.shape[1]
        columns = (numbers.reshape(windows.shape) * width + np.arange(width)).ravel()
        parts = np.ones(len(columns), np.float32), columns, np.arange(len(windows) + 1) * width
        return self._vectors[words], sparse.csr_array(parts, (len(windows), len(words) * width))

    def _logits(self, vectors: Any, picks: Any, weights: Any) -> Any:
        classes = len(self.classes_)
        slopes = weights[:-classes].astype(np.float32).reshape(vectors.shape[1], -1)
        logits = picks @ (vectors @ slopes).reshape(-1, classes)
        of_mean = (self._mean @ slopes).reshape(-1, classes).sum(axis=0)
        logits += (weights[-classes:] - of_mean).astype(np.float32)
        return logits

    def fit(self, windows: Integers, labels: Integers) -> Self:
        """Starts from the last fit's weights."""
        self.classes_, labels = np.unique(labels, return_inverse=True)
        vectors, picks = self._factors(windows)
        # The bias is free, so centring moves no optimum. It more than halves the steps.
        uses = picks.sum(axis=0).reshape(vectors.shape[0], -1).sum(axis=1)
        self._mean = vectors.T @ uses / windows.size
        classes, items = len(self.classes_), np.arange(len(labels))
        # scikit-learn has one weight for two classes: the difference of the two here.
        penalty = (2 if classes == 2 else 1) / self.C

        def loss_and_gradient(weights: Any) -> tuple[float, Any]:
            self._tracker.check()
            logits = self._logits(vectors, picks, weights)
            logits -= logits.max(axis=1, keepdims=True)
            loss = -logits[items, labels].sum(dtype=float)
            errors = np.exp(logits, out=logits)
            totals = errors.sum(axis=1, keepdims=True)
            errors /= totals
            errors[items, labels] -= 1
            slopes = weights[:-classes]
            loss += np.log(totals).sum(dtype=float) + penalty / 2 * slopes @ slopes
            by_slope = vectors.T @ (picks.T @ errors).reshape(vectors.shape[0], -1)
            by_bias = errors.sum(axis=0, dtype=float)
            by_slope -= np.outer(self._mean, np.tile(by_bias, windows.shape[1]))
            gradient = by_slope.ravel() + penalty * slopes, by_bias
            return loss / len(items), np.concatenate(gradient) / len(items)

        if self._weights is None:
            self._weights = np.zeros((windows.shape[1] * vectors.shape[1] + 1) * classes)
        options = {"maxiter": _ITERATIONS, "gtol": 1e-4}  # scikit-learn's tolerance.
        self._weights = optimize.minimize(
            loss_and_gradient, self._weights, method="L-BFGS-B", jac=True, options=options
        ).x
        return self

    def predict_proba(self, windows: Integers) -> Any:
        return special.softmax(self._logits(*self._factors(windows), self._weights), axis=1)


def _features(problem: Problem, vectors: Any) -> Any:
    texts = problem.texts[0]
    items = len(texts.starts) - 1
    if problem.task == TAGGING:
        return texts.words.reshape(items, -1)
    parts = np.ones(len(texts.words), np.float32), texts.words, texts.starts
    counts = sparse.csr_array(parts, (items, vectors.shape[0]))
    if not sparse.issparse(vectors):
        return counts @ vectors
    # Frequent words have most contexts, so sums of sparse rows are often full.
    some = counts[:: 1 + items // _BLOCK] @ vectors
    if 4 * some.nnz < some.shape[0] * some.shape[1]:
        return counts @ vectors
    sums = np.empty((items, vectors.shape[1]), some.dtype)
    for first in range(0, items, _BLOCK):
        sums[first : first + _BLOCK] = (counts[first : first + _BLOCK] @ vectors).toarray()
    return sums


def _predicted(regression: Any, features: Any) -> Integers:
    return np.asarray(regression.classes_[regression.predict_proba(features).argmax(axis=1)])


def train_regression(problem: Problem, vectors: Any, tracker: Tracker) -> Outcome:
    """Weakens the penalty while the held-out loss falls, and then fits the held-out items too."""

    def fresh() -> Any:
        if problem.task == TAGGING:
            return WindowRegression(vectors, tracker)
        return LogisticRegression(max_iter=_ITERATIONS, warm_start=True)

    features, labels = _features(problem, vectors), problem.labels
    fitted, held_out = features[problem.fitted], features[problem.held_out]
    answers = labels[problem.held_out]
    regression, least_loss, chosen = fresh(), np.inf, {}
    for strength in STRENGTHS:
        tracker.check()
        regression.C = strength
        regression.fit(fitted, labels[problem.fitted])
        chances = regression.predict_proba(held_out)[answers[:, None] == regression.classes_]
        loss = -np.log(np.maximum(chances, 1e-12)).sum(dtype=float)
        tracker.done += 1
        if loss >= least_loss:
            break
        score = score_of(problem.task, answers, _predicted(regression, held_out))
        least_loss, chosen = loss, {"C": strength, "held_out_score": score}
    regression = fresh()
    regression.C = chosen["C"]
    regression.fit(features[: len(labels)], labels)
    return Outcome(_predicted(regression, features[len(labels) :]), chosen)
