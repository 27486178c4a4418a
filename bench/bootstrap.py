"""Times --target with --bootstrap against rsatoolbox, in CPU seconds on one thread.

rsa-gpu is timed as a whole process, from its files to its result, and resamples words, subjects
and both, with the ceiling. rsatoolbox starts from RDMs in memory, and resamples only words, without
the ceiling: by its eval_bootstrap_pattern, and by the leanest loop that gives all pairs from its
own functions. Its times are scaled from fewer replicates, and marked with ~.
"""

import contextlib
import io
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from rsatoolbox.inference import bootstrap_sample_pattern, eval_bootstrap_pattern
from rsatoolbox.model import ModelFixed
from rsatoolbox.rdm import RDMs, compare
from threadpoolctl import threadpool_limits

from bench import program, subjects
from bench.peers.rows import Floats

TIMED_REPLICATES = {92: 200, 1000: 3}  # rsatoolbox's, by the number of items.


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    with threadpool_limits(1), contextlib.redirect_stderr(io.StringIO()):
        start = time.process_time()
        return work(), time.process_time() - start


def lean_loop(rdms: RDMs, replicates: int) -> Floats:
    drawn = (bootstrap_sample_pattern(rdms)[0] for _ in range(replicates))
    return np.array([compare(some, some, "spearman") for some in drawn])


def require_agreement(folder: Path, rho: Floats, resampled: Floats) -> None:
    """The two draw different words, so their errors may differ by five errors of their own."""
    pairs = np.triu_indices(len(rho), 1)
    with h5py.File(folder / "rsa.h5") as file:
        ours, se = (file[f"all/{name}"][0][pairs] for name in ["spearman", "spearman_se"])
    ratio = resampled.std(axis=0, ddof=1)[pairs] / se
    if not (abs(ours - rho[pairs]) < 1e-6).all():
        sys.exit("rho differs")
    if not abs(ratio.mean() - 1) < min(0.5, 5 / np.sqrt(2 * len(resampled))):
        sys.exit(f"rsatoolbox's errors are {ratio.mean():.2f} times rsa-gpu's")


def main() -> None:
    parser = program.option_parser("bootstrap", __doc__)
    parser.add_argument("--models", type=int, default=4)
    parser.add_argument("--subjects", type=int, default=8)
    parser.add_argument("--replicates", type=int, default=1000)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    print("| items | rsa-gpu | `eval_bootstrap_pattern` | lean loop |")
    print("|--:|--:|--:|--:|")
    for items, few in TIMED_REPLICATES.items():
        truth = subjects.distances(random, items, 5)
        count = options.models + options.subjects
        rdms = np.array([truth + subjects.distances(random, items, 5) for _ in range(count)])
        models = {f"m{i}": rdms[i] for i in range(options.models)}
        fixed = [ModelFixed(name, rdm) for name, rdm in models.items()]
        data, both = RDMs(rdms[options.models :]), RDMs(rdms)
        evaluate = partial(
            eval_bootstrap_pattern, fixed, data, method="spearman", boot_noise_ceil=False
        )
        # What it does once, whatever the number of replicates, is not counted.
        usual = timed(partial(evaluate, N=few + 2))[1] - timed(partial(evaluate, N=2))[1]
        resampled, lean = timed(partial(lean_loop, both, few))
        with tempfile.TemporaryDirectory() as name:
            subjects.write(Path(name), items, models, rdms[options.models :])
            before = seconds_of_children()
            subjects.run(Path(name), options)
            ours = seconds_of_children() - before
            require_agreement(Path(name), compare(both, both, "spearman"), resampled)
        scaled = [seconds * options.replicates / few for seconds in (usual, lean)]
        theirs = " | ".join(f"~{seconds:.0f} s ({seconds / ours:.0f}x)" for seconds in scaled)
        print(f"| {items} | {ours:.2f} s | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
