"""Trains a network, and keeps the epoch that does best on the held-out items."""

from contextlib import nullcontext
from copy import deepcopy
from threading import Lock
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import nn

from .dataset import Integers, Problem
from .networks import NETWORKS, Batch
from .training import Outcome, Tracker, score_of

_PATIENCE = 5  # Epochs in which neither the held-out score nor the loss gets better.
_BATCHES_SORTED = 20  # So many at a time are filled by length, which spares most of the padding.
_starting = Lock()  # New layers draw from a global generator, and the first optimizer imports much.
_gpu = Lock()  # One network at a time, so that its memory suffices whatever the threads.


class Learner:
    def __init__(self, problem: Problem, vectors: Any, device: Any, seed: int) -> None:
        self._problem, self._device = problem, device
        self._vectors = vectors if sparse.issparse(vectors) else self._tensor(vectors)
        self._network = NETWORKS[problem.task]
        with _starting, torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            layers = self._network.layers(vectors.shape[1], int(problem.labels.max()) + 1)
            self.layers = nn.ModuleDict(layers).to(device)
            self._optimizer = torch.optim.Adam(self.layers.parameters(), fused=True)
        self._order = np.random.RandomState(seed)
        self._dropouts = torch.Generator(device).manual_seed(seed + 1)

    def _tensor(self, array: Any) -> Any:
        return torch.from_numpy(array).to(self._device)

    def _looked_up(self, words: Integers) -> Any:
        vectors = self._vectors
        if sparse.issparse(vectors):
            distinct, numbers = np.unique(words, return_inverse=True)
            vectors, words = self._tensor(vectors[distinct].toarray()), numbers.reshape(words.shape)
        return nn.functional.embedding(self._tensor(words), vectors)

    def _drop(self, values: Any, share: float) -> Any:
        if not torch.is_grad_enabled():
            return values
        kept = torch.empty_like(values).bernoulli_(1 - share, generator=self._dropouts)
        return values * kept.div_(1 - share)

    def _logits(self, items: Integers) -> Any:
        texts, nominals = self._problem.texts, self._problem.nominals
        batch = Batch(
            [self._looked_up(side.padded(items)) for side in texts],
            [self._tensor(side.lengths(items)) for side in texts],
            self._tensor(nominals[items]) if len(nominals) else None,
            self._drop,
        )
        return self._network.logits(self.layers, batch)

    def _by_length(self, items: Integers) -> list[Integers]:
        items = items[np.argsort(self._problem.texts[0].lengths(items), kind="stable")]
        return np.split(
            items, range(self._problem.task.batch, len(items), self._problem.task.batch)
        )

    def train_epoch(self, tracker: Tracker) -> None:
        items = self._order.permutation(self._problem.fitted)
        size = self._problem.task.batch * _BATCHES_SORTED
        pools = np.split(items, range(size, len(items), size))
        batches = [batch for pool in pools for batch in self._by_length(pool)]
        for number in self._order.permutation(len(batches)):
            tracker.check()
            labels = self._tensor(self._problem.labels[batches[number]])
            loss = nn.functional.cross_entropy(self._logits(batches[number]), labels)
            self._optimizer.zero_grad()
            loss.backward()
            self._optimizer.step()

    def judge(self, items: Integers, tracker: Tracker) -> Any:
        """The logits of ascending items, on the host."""
        batches, logits = self._by_length(items), []
        with torch.no_grad():
            for batch in batches:
                tracker.check()
                logits.append(self._logits(batch).cpu())
        return torch.cat(logits)[torch.from_numpy(np.argsort(np.concatenate(batches)))]


def train_network(
    problem: Problem, vectors: Any, tracker: Tracker, device: Any, seed: int
) -> Outcome:
    with _gpu if device.type == "cuda" else nullcontext():
        learner = Learner(problem, vectors, device, seed)
        answers = problem.labels[problem.held_out]
        best, least_loss, last_gain = (-np.inf, 0.0), np.inf, 0
        for epoch in range(1, tracker.steps + 1):
            learner.train_epoch(tracker)
            logits = learner.judge(problem.held_out, tracker)
            score = score_of(problem.task, answers, logits.argmax(dim=1).numpy())
            loss = nn.functional.cross_entropy(logits, torch.from_numpy(answers)).item()
            if (score, -loss) > best:
                best, last_gain = (score, -loss), epoch
                chosen = {"epoch": epoch, "held_out_score": score}
                weights = deepcopy(learner.layers.state_dict())
            if loss < least_loss:
                least_loss, last_gain = loss, epoch
            tracker.done = epoch
            if epoch - last_gain == _PATIENCE:
                break
        learner.layers.load_state_dict(weights)
        return Outcome(learner.judge(problem.tested, tracker).argmax(dim=1).numpy(), chosen)
