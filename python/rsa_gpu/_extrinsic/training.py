"""What the classifiers share."""

from dataclasses import dataclass
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

from .dataset import Integers
from .tasks import Task


class Stopped(Exception):
    pass


@dataclass
class Tracker:
    """How a classifier on another thread tells of its progress, and is stopped."""

    stop: Event
    steps: int  # The most epochs or regressions.
    done: int = 0

    def check(self) -> None:
        if self.stop.is_set():
            raise Stopped


class Outcome(NamedTuple):
    predictions: Integers  # For the test's items.
    chosen: dict[str, Any]  # On the held-out ones.


def score_of(task: Task, answers: Integers, predictions: Integers) -> float:
    if task.metric == "accuracy":
        return float(accuracy_score(answers, predictions))
    return float(f1_score(answers, predictions, average="weighted", labels=np.unique(answers)))
