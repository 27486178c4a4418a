"""Trains a classifier for each model and dataset.

Each has one thread to itself, so that its sums have one order whatever the number of threads.
"""

import logging
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import product
from threading import Event
from typing import Any

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from .._job import warn
from .._progress import Progress
from .._torch import chosen_device, using_threads
from .dataset import Dataset
from .descent import train_network
from .journal import Journal, key_of
from .models import OpenModels, by_word_number, scale_of
from .regression import STRENGTHS, train_regression
from .training import Tracker, score_of

_log = logging.getLogger("rsa_gpu")


def baseline_of(dataset: Dataset) -> float:
    """The score of always giving the training set's commonest label."""
    commonest = np.bincount(dataset.problem.labels).argmax()
    return score_of(dataset.source.task, dataset.answers, np.full_like(dataset.answers, commonest))


def _prepare_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # An LSTM's fading gradients would be many times slower.


@contextmanager
def _workers(threads: int, stop: Event) -> Iterator[ThreadPoolExecutor]:
    with (
        using_threads(1),
        threadpool_limits(1),
        torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False),
        warnings.catch_warnings(),
    ):
        # The limit on iterations is part of the method.
        warnings.simplefilter("ignore", ConvergenceWarning)
        pool = ThreadPoolExecutor(threads, initializer=_prepare_thread)
        try:
            yield pool
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


class Scorer:
    def __init__(self, datasets: Sequence[Dataset], keywords: Mapping[str, Any]) -> None:
        self._datasets, self._keywords = datasets, keywords
        self.device = chosen_device(keywords["device"])
        self.models = OpenModels(datasets, keywords)
        self.journal = Journal(keywords["out"])

    def _steps(self, dataset: Dataset) -> int:
        epochs = dataset.source.task.epochs
        return int(self._keywords["epochs"] or epochs) if epochs else len(STRENGTHS) + 1

    def _score(self, model: int, number: int, tracker: Tracker) -> tuple[str, dict[str, Any]]:
        """The journal's key, which is empty without a score, and what was found."""
        dataset, seed = self._datasets[number], self._keywords["seed"]
        problem, words = dataset.problem, len(dataset.words)
        if not self.models.described[model]["has_vectors"]:
            return "", {"coverage": 0.0, "why_none": "a given matrix has no vectors"}
        rows, known = self.models.rows(model, number)
        training = problem.word_counts(0, len(problem.labels), words)
        tested = problem.word_counts(len(problem.labels), problem.tested[-1] + 1, words)
        found: dict[str, Any] = {"coverage": float(tested[known].sum() / max(tested.sum(), 1))}
        if not training[known].any() or not tested[known].any():
            return "", found | {"why_none": "it has no word of the training set, or of the test"}

        scale = 1.0 if self._keywords["keep_scale"] else scale_of(rows, training[known])
        vectors = by_word_number(rows, known, scale)
        del rows
        key = key_of(dataset, vectors, (seed, tracker.steps, self.device.type))
        if key in self.journal.entries:
            return key, self.journal.entries[key] | found | {"scale": scale}
        if problem.task.epochs:
            outcome = train_network(problem, vectors, tracker, self.device, seed)
        else:
            outcome = train_regression(problem, vectors, tracker)
        score = score_of(problem.task, dataset.answers, outcome.predictions)
        return key, {"score": score, **found, "scale": scale, **outcome.chosen}

    def _take(self, model: int, number: int, key: str, found: dict[str, Any]) -> dict[str, Any]:
        name, source = self.models.described[model]["name"], self._datasets[number].source
        if key:
            self.journal.add(key, found)
            _log.info("%s on %s: %s %.3f", name, source.name, source.task.metric, found["score"])
        else:
            warn(f"{name!r} has no score on {source.name!r}: {found['why_none']}")
        return {"model": name, "dataset": source.name, "score": math.nan} | found

    def run(self) -> list[dict[str, Any]]:
        """By model, and then by dataset."""
        pairs = list(product(range(len(self.models.described)), range(len(self._datasets))))
        stop = Event()
        trackers = {pair: Tracker(stop, self._steps(self._datasets[pair[1]])) for pair in pairs}
        steps = sum(tracker.steps for tracker in trackers.values())
        found = {}
        quiet, threads = self._keywords["quiet"], self._keywords["threads"]
        with _workers(threads, stop) as pool, Progress(quiet) as progress:
            running = {pool.submit(self._score, *pair, trackers[pair]): pair for pair in pairs}
            while running:
                for finished in wait(running, 0.2, FIRST_COMPLETED).done:
                    pair = running.pop(finished)
                    found[pair] = self._take(*pair, *finished.result())
                    trackers[pair].done = trackers[pair].steps
                progress.show("training", sum(x.done for x in trackers.values()), steps)
        return [found[pair] for pair in pairs]
