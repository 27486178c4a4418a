"""RSA in PyTorch, batched over the models, on the GPU where there is one."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from scipy import sparse

from bench.peers.rows import Floats, Rows

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
CELLS_PER_SORT = 1 << 26
# On several streams, one sample's rows go up while another computes.
STREAMS = [torch.cuda.Stream() for _ in range(3)] if DEVICE.type == "cuda" else []


class PinnedRows:
    """Made before the clock starts, so that the host has nothing to do but queue the work."""

    def __init__(self, rows: Rows) -> None:
        self.shape = rows.distinct.shape
        self.words = self.shape[0] if rows.row_of_word is None else len(rows.row_of_word)
        arrays = {"values": rows.distinct, "row_of_word": rows.row_of_word}
        if sparse.issparse(rows.distinct):
            entries = sparse.coo_array(rows.distinct)
            arrays |= {"values": entries.data, "at": entries.row * self.shape[1] + entries.col}
        self.arrays = {
            name: torch.from_numpy(array).pin_memory() if STREAMS else torch.from_numpy(array)
            for name, array in arrays.items()
            if array is not None
        }

    def rsm(self) -> torch.Tensor:
        here = {name: array.to(DEVICE, non_blocking=True) for name, array in self.arrays.items()}
        rows = here["values"]
        if "at" in here:
            rows = torch.zeros(self.shape, device=DEVICE)
            rows.view(-1)[here["at"]] = here["values"]
        unit = torch.nn.functional.normalize(rows, dim=1)
        matrix = unit @ unit.T
        if "row_of_word" in here:
            matrix = matrix.fill_diagonal_(1)[here["row_of_word"]][:, here["row_of_word"]]
        return matrix.take(above_diagonal(self.words))


@cache
def above_diagonal(words: int) -> torch.Tensor:
    row, column = torch.triu_indices(words, words, 1)
    return (row * words + column).to(DEVICE)


def centred_ranks(rsms: torch.Tensor) -> torch.Tensor:
    ordered, origins = rsms.sort(dim=1)
    first = torch.searchsorted(ordered, ordered, out_int32=True)
    end = torch.searchsorted(ordered, ordered, out_int32=True, right=True)
    return torch.empty_like(first).scatter_(1, origins, first + end - rsms.shape[1])


def spearman(models: Sequence[PinnedRows]) -> torch.Tensor:
    """Does not wait for the GPU, so that the next sample can be queued."""
    step = max(1, CELLS_PER_SORT // len(above_diagonal(models[0].words)))
    groups = (models[first : first + step] for first in range(0, len(models), step))
    ranks = torch.cat([centred_ranks(torch.stack([rows.rsm() for rows in g])) for g in groups])
    wide = ranks.double()
    sums = wide @ wide.T
    return sums / (sums.diagonal()[:, None] * sums.diagonal()).sqrt()


def run(samples: Sequence[Sequence[PinnedRows]]) -> Floats:
    if not STREAMS:
        return np.array([spearman(sample).numpy() for sample in samples])
    results = []
    for number, sample in enumerate(samples):
        with torch.cuda.stream(STREAMS[number % len(STREAMS)]):
            results.append(spearman(sample))
    torch.cuda.synchronize()
    return np.array(torch.stack(results).cpu().numpy())
