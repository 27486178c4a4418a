"""Spearman's rho between every two models of one sample, as other tools compute it."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from bench.peers.rows import Floats, Rows


@cache
def above_diagonal(words: int) -> NDArray[np.intp]:
    return np.flatnonzero(np.triu(np.ones((words, words), bool), 1))


def rsm(rows: Rows, precision: type[np.floating] = np.float64) -> Floats:
    matrix = rows.cosines(precision)
    return matrix.ravel()[above_diagonal(len(matrix))]


def with_neurora(models: Sequence[Rows]) -> Floats:
    """One call per pair, which is how Lenci et al. (2022) worked."""
    from neurora.rdm_corr import rdm_correlation_spearman

    rdms = [1 - rows.cosines(np.float64) for rows in models]
    rho = np.eye(len(models))
    for a, b in combinations(range(len(models)), 2):
        rho[a, b] = rho[b, a] = rdm_correlation_spearman(rdms[a], rdms[b])[0]
    return rho


def with_rsatoolbox(models: Sequence[Rows]) -> Floats:
    from rsatoolbox.rdm import RDMs, compare

    rdms = RDMs(np.array([1 - rsm(rows) for rows in models]))
    return np.asarray(compare(rdms, rdms, method="spearman"))


def with_scipy(models: Sequence[Rows]) -> Floats:
    return np.asarray(np.corrcoef([stats.rankdata(rsm(rows)) for rows in models]))


def write_centred_ranks(cells: Floats, out: Floats) -> None:
    """Sorts each float32's bits together with its position, which NumPy does with SIMD."""
    bits = (cells + np.float32(0)).view(np.int32)  # Adding zero turns -0 into +0.
    packed = np.empty((len(cells), 2), np.int32)
    packed[:, 0] = np.arange(len(cells), dtype=np.int32)
    packed[:, 1] = bits ^ (bits >> 31 & 0x7FFFFFFF)
    packed.view(np.int64).ravel().sort()
    origins, keys = packed.T
    bounds = np.concatenate([[0], np.flatnonzero(keys[1:] != keys[:-1]) + 1, [len(cells)]])
    out[origins] = np.repeat(bounds[:-1] + bounds[1:] - float(len(cells)), np.diff(bounds))


@cache
def rank_table(models: int, cells: int) -> Floats:
    return np.empty((models, cells))


def with_tuned_numpy(models: Sequence[Rows]) -> Floats:
    """Float32 BLAS, one sort per model, and one product for all the pairs."""
    for index, rows in enumerate(models):
        cells = rsm(rows, np.float32)
        ranks = rank_table(len(models), len(cells))
        write_centred_ranks(cells, ranks[index])
    sums = ranks @ ranks.T
    norms = np.sqrt(sums.diagonal())
    return np.asarray(sums / norms / norms[:, None])
