"""The paper's four networks. What one gives for a text does not depend on the rest of its batch."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import nn

from .tasks import DOCUMENT, INFERENCE, RELATION, SENTIMENT, Task

_FARTHEST = 30  # Words that are farther from a nominal share one distance on each side.


class Batch(NamedTuple):
    vectors: list[Any]  # For each of an example's texts: [item, place, dimension], 0 past the end.
    lengths: list[Any]  # Likewise: [item].
    nominals: Any
    drop: Callable[[Any, float], Any]  # Dropout, whose own generator lets threads train at once.


def _is_word(vectors: Any, lengths: Any) -> Any:
    return torch.arange(vectors.shape[1], device=vectors.device) < lengths[:, None]


def _pooled(convolution: Any, vectors: Any, lengths: Any) -> Any:
    """Each filter's greatest value over windows at the text's words."""
    width = convolution.kernel_size[0]
    padded = nn.functional.pad(vectors.transpose(1, 2), ((width - 1) // 2, width // 2))
    past_end = ~_is_word(vectors, lengths)[:, None]
    return convolution(padded).masked_fill(past_end, -torch.inf).amax(dim=2)


def _last_state(lstm: Any, vectors: Any, lengths: Any) -> Any:
    return lstm(vectors)[0][torch.arange(len(lengths), device=lengths.device), lengths - 1]


def _sentiment(dimensions: int, classes: int) -> dict[str, Any]:
    return {
        "filters": nn.ModuleList(nn.Conv1d(dimensions, 50, width) for width in (1, 2, 3)),
        "hidden": nn.Linear(150, 100),
        "out": nn.Linear(100, classes),
    }


def _run_sentiment(layers: Any, batch: Batch) -> Any:
    pooled = [_pooled(filters, batch.vectors[0], batch.lengths[0]) for filters in layers.filters]
    return layers.out(batch.drop(layers.hidden(torch.cat(pooled, dim=1).relu()).tanh(), 0.25))


def _relation(dimensions: int, classes: int) -> dict[str, Any]:
    distances = nn.ModuleList(nn.Embedding(2 * _FARTHEST + 3, 50) for _ in range(2))
    for embedding in distances:
        nn.init.uniform_(embedding.weight, -0.05, 0.05)  # PyTorch's default would drown the words.
    return {
        "distances": distances,
        "filters": nn.Conv1d(dimensions + 100, 100, 3),
        "out": nn.Linear(100, classes),
    }


def _run_relation(layers: Any, batch: Batch) -> Any:
    vectors, lengths = batch.vectors[0], batch.lengths[0]
    places = torch.arange(vectors.shape[1], device=vectors.device)
    parts = [vectors]
    for embedding, span in zip(layers.distances, batch.nominals.unbind(1), strict=True):
        distance = places - places.clamp(span[:, :1], span[:, 1:])
        parts.append(embedding(distance.clamp(-_FARTHEST - 1, _FARTHEST + 1) + _FARTHEST + 1))
    joined = torch.cat(parts, dim=2) * _is_word(vectors, lengths)[:, :, None]
    return layers.out(batch.drop(_pooled(layers.filters, joined, lengths).tanh(), 0.25))


def _lstm(dimensions: int, units: int) -> Any:
    lstm = nn.LSTM(dimensions, units, batch_first=True)
    # As in the authors' Keras: it starts by remembering, and with inputs that count.
    nn.init.xavier_uniform_(lstm.weight_ih_l0)
    nn.init.ones_(lstm.bias_hh_l0[units : 2 * units])
    return lstm


def _document(dimensions: int, classes: int) -> dict[str, Any]:
    return {"lstm": _lstm(dimensions, 100), "out": nn.Linear(100, classes)}


def _run_document(layers: Any, batch: Batch) -> Any:
    return layers.out(_last_state(layers.lstm, batch.drop(batch.vectors[0], 0.2), batch.lengths[0]))


def _inference(dimensions: int, classes: int) -> dict[str, Any]:
    return {
        "lstms": nn.ModuleList(_lstm(dimensions, 250) for _ in range(2)),
        "hidden": nn.Linear(500, 50),
        "out": nn.Linear(50, classes),
    }


def _run_inference(layers: Any, batch: Batch) -> Any:
    states = list(map(_last_state, layers.lstms, batch.vectors, batch.lengths))
    return layers.out(layers.hidden(batch.drop(torch.cat(states, dim=1), 0.5)).tanh())


class Network(NamedTuple):
    layers: Callable[[int, int], dict[str, Any]]  # From the dimensions and the classes.
    logits: Callable[[Any, Batch], Any]


NETWORKS: dict[Task, Network] = {
    SENTIMENT: Network(_sentiment, _run_sentiment),
    RELATION: Network(_relation, _run_relation),
    DOCUMENT: Network(_document, _run_document),
    INFERENCE: Network(_inference, _run_inference),
}
