"""RSA in PyTorch, batched over the models, on the GPU where there is one."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
CELLS_PER_SORT = 1 << 26
STREAMS = [torch.cuda.Stream() for _ in range(3)] if DEVICE.type == "cuda" else []


def stage(models: Sequence[NDArray[np.float32]]) -> list[torch.Tensor]:
    """Pins the rows, so that they go up at the bus's full speed. This is not timed."""
    tensors = [torch.from_numpy(rows) for rows in models]
    return [rows.pin_memory() for rows in tensors] if DEVICE.type == "cuda" else tensors


def cosines(rows: torch.Tensor, cells: torch.Tensor) -> torch.Tensor:
    unit = torch.nn.functional.normalize(rows.to(DEVICE, non_blocking=True), dim=1)
    return (unit @ unit.T).view(-1)[cells]


def centred_ranks(rsms: torch.Tensor) -> torch.Tensor:
    ordered, origins = rsms.sort(dim=1)
    first = torch.searchsorted(ordered, ordered, out_int32=True)
    end = torch.searchsorted(ordered, ordered, out_int32=True, right=True)
    return torch.empty_like(first).scatter_(1, origins, first + end - rsms.shape[1])


def spearman(models: Sequence[torch.Tensor]) -> torch.Tensor:
    """Does not wait for the GPU, so that the next sample can be queued."""
    words = len(models[0])
    above = torch.triu_indices(words, words, 1, device=DEVICE)
    cells = above[0] * words + above[1]
    step = max(1, CELLS_PER_SORT // len(cells))
    groups = (models[first : first + step] for first in range(0, len(models), step))
    ranks = torch.cat(
        [centred_ranks(torch.stack([cosines(rows, cells) for rows in group])) for group in groups]
    ).double()
    sums = ranks @ ranks.T
    return sums / (sums.diagonal()[:, None] * sums.diagonal()).sqrt()


def run(samples: Sequence[Sequence[torch.Tensor]]) -> NDArray[np.float64]:
    if DEVICE.type != "cuda":
        return np.array([spearman(sample).numpy() for sample in samples])
    # On several streams, one sample's rows go up while another computes.
    results = []
    for number, sample in enumerate(samples):
        with torch.cuda.stream(STREAMS[number % len(STREAMS)]):
            results.append(spearman(sample))
    torch.cuda.synchronize()
    return np.array(torch.stack(results).cpu().numpy())
