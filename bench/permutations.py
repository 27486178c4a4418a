"""Times --permutations against two Python loops on as many cores, and checks its p values.

rsa-gpu is timed as a whole process, from its files to its result. The loops start from RSMs that
are in memory, with one process for each thread. SciPy's is too slow to finish, so its time is
scaled from a few permutations, and marked with ~.
"""

import math
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.spatial.distance import squareform
from threadpoolctl import threadpool_limits

from bench import program
from bench.jobs import Job, gaussian
from bench.peers.cpu_peers import above_diagonal
from bench.peers.rows import Floats, Rows

Order = NDArray[np.intp]
# Takes the RSMs. Gives the function from an order of the words to a statistic for each pair.
Loop = Callable[[Sequence[Floats]], Callable[[Order], Floats]]


def upper(matrix: Floats) -> Floats:
    return matrix.ravel()[above_diagonal(len(matrix))]


def reordered(matrix: Floats, order: Order) -> Floats:
    return upper(matrix.take(order, axis=0).take(order, axis=1))


def with_scipy(rsms: Sequence[Floats]) -> Callable[[Order], Floats]:
    """One call of spearmanr for each pair and permutation, as Mantel tests are usually written."""
    cells = [upper(rsm) for rsm in rsms]

    def statistics(order: Order) -> Floats:
        moved = [reordered(rsm, order) for rsm in rsms[1:]]
        pairs = combinations(range(len(rsms)), 2)
        return np.array([stats.spearmanr(cells[a], moved[b - 1]).statistic for a, b in pairs])

    return statistics


def with_tuned_numpy(rsms: Sequence[Floats]) -> Callable[[Order], Floats]:
    """Ranks once. Then a permutation is a gather for each model, and one float32 product."""
    ranks = np.array([stats.zscore(stats.rankdata(upper(rsm))) for rsm in rsms], np.float32)
    squares = [squareform(row) for row in ranks[1:]]
    pairs = np.triu_indices(len(squares))
    return lambda order: (ranks[:-1] @ np.array([reordered(m, order) for m in squares]).T)[pairs]


def count_hits(
    loop: Loop, rsms: Sequence[Floats], permutations: int, seed: int
) -> tuple[Floats, float]:
    """Also gives the seconds that the permutations took, without what comes before them."""
    random = np.random.default_rng(seed)
    words = len(rsms[0])
    statistics = loop(rsms)
    observed = statistics(np.arange(words))
    hits = np.zeros(len(observed))
    start = time.perf_counter()
    for _ in range(permutations):
        hits += statistics(random.permutation(words)) >= observed
    return hits, time.perf_counter() - start


def time_loop(
    loop: Loop, rsms: Sequence[Floats], permutations: int, processes: int
) -> tuple[Floats, float]:
    """Gives each pair's share of hits, and the seconds per permutation."""
    each = math.ceil(permutations / processes)
    with threadpool_limits(1), multiprocessing.get_context("fork").Pool(processes) as pool:
        hits, seconds = zip(
            *pool.map(partial(count_hits, loop, rsms, each), range(processes)), strict=True
        )
    return np.sum(hits, axis=0) / (each * processes), max(seconds) / (each * processes)


def require_agreement(ours: Floats, theirs: Floats, permutations: int) -> None:
    """The two draw different permutations, so they may differ by five standard errors."""
    mean = (ours + theirs) / 2
    allowed = 5 * np.sqrt(2 * mean * (1 - mean) / permutations) + 2 / permutations
    if not (np.abs(ours - theirs) <= allowed).all():
        sys.exit(f"the p values differ:\n  rsa-gpu {ours}\n  NumPy   {theirs}")


def main() -> None:
    parser = program.option_parser("permutations", __doc__)
    parser.add_argument("--models", type=int, default=4)
    parser.add_argument("--sample-size", type=int, default=1000)
    parser.add_argument("--permutations", type=int, default=999)
    parser.add_argument("--scipy-permutations", type=int, default=6, help="how many are timed")
    options = parser.parse_args()
    size, permutations = options.sample_size, options.permutations
    # The models are unrelated, so their p values spread from 0 to 1.
    job = Job("permutations", [(options.models, 300, gaussian)], vocabulary=size)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        models = job.write(folder)
        arguments = ["--samples", 1, "--sample-size", size, "--permutations", permutations]
        ours = min(program.run(folder, options, *arguments) for _ in range(2))
        with h5py.File(folder / "rsa.h5") as file:
            p = upper(file["all/spearman_p"][0])
        rsms = [Rows.of(np.asarray(model)).cosines(np.float64) for model in models]

    their_p, numpy = time_loop(with_tuned_numpy, rsms, permutations, options.threads)
    require_agreement(p, their_p, permutations)
    _, scipy = time_loop(with_scipy, rsms, options.scipy_permutations, options.threads)
    numpy, scipy = numpy * permutations, scipy * permutations
    print("| models | words | permutations | rsa-gpu | NumPy | SciPy |")
    print("|--:|--:|--:|--:|--:|--:|")
    print(
        f"| {options.models} | {size} | {permutations} | {ours:.2f} s "
        f"| {numpy:.2f} s ({numpy / ours:.1f}x) | ~{scipy:.0f} s ({scipy / ours:.0f}x) |"
    )


if __name__ == "__main__":
    main()
