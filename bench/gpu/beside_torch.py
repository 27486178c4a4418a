"""Times PyTorch on the jobs that `gpu_check jobs FOLDER` left there, and prints both times."""

import importlib.util
import statistics
import sys
import timeit
from pathlib import Path

AGREEMENT = 1e-6
# A rehearsal's samples are so small that one pair of cells swapped by float32 moves rho by 2e-5.
REHEARSAL_AGREEMENT = 1e-4


def time_torch(folder: Path, words: int, samples: int) -> tuple[float, float]:
    """Returns the seconds, and the greatest difference from our rho."""
    import numpy as np

    from bench.peers import torch_peer
    from bench.peers.rows import Rows

    ours = np.fromfile(folder / "rho")
    files = (folder / str(model) for model in range(round(len(ours) ** 0.5)))
    models = (np.fromfile(file, np.float32).reshape(words, -1) for file in files)
    sample = [torch_peer.PinnedRows(Rows.of(vectors)) for vectors in models]
    difference = float(np.abs(torch_peer.run([sample]).ravel() - ours).max())
    if not difference < (AGREEMENT if words >= 1000 else REHEARSAL_AGREEMENT):
        sys.exit(f"PyTorch differs from rsa-gpu by {difference:.1e} on {folder.name}")
    times = timeit.repeat(lambda: torch_peer.run([sample] * samples), number=1, repeat=5)
    return statistics.median(times), difference


def main(folder: Path) -> None:
    has_torch = all(importlib.util.find_spec(package) for package in ("torch", "scipy"))
    print("job          samples  threads  rsa-gpu s  (host s)  PyTorch s   ratio  difference")
    for line in (folder / "jobs.tsv").read_text().splitlines():
        name, words, samples, threads, seconds, host = line.split("\t")
        row = f"{name:12} {samples:>7} {threads:>8} {float(seconds):10.3f} {float(host):9.3f}"
        if has_torch:
            theirs, difference = time_torch(folder / name, int(words), int(samples))
            row += f" {theirs:10.3f} {theirs / float(seconds):7.1f} {difference:11.0e}"
        print(row if has_torch else f"{row}  not installed", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
