"""Times the report of 1000 models, in ten groups of layers, and weighs its files."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bench import program

GROUPS, LAYERS, WORDS, DIMENSIONS = 10, 100, 150, 16


def write_models(folder: Path) -> None:
    random = np.random.default_rng(0)
    shared = random.standard_normal((WORDS, DIMENSIONS))
    for group in range(GROUPS):
        steps = random.normal(0, 0.15, (LAYERS, WORDS, DIMENSIONS))
        for layer, rows in enumerate(shared + steps.cumsum(axis=0)):
            np.save(folder / f"net{group}.{layer}.npy", rows)
    (folder / "words.txt").write_text("".join(f"w{i}\n" for i in range(WORDS)))
    names = ((group, f"net{group}.{layer}") for group in range(GROUPS) for layer in range(LAYERS))
    lines = (f"{name},{name}.npy,vocab=words.txt,group=net{group}\n" for group, name in names)
    (folder / "list.txt").write_text("".join(lines))


def main() -> None:
    options = program.option_parser("large_report", __doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_models(folder)
        program.run(folder, options, "--samples", 3, "--sample-size", 50)
        start = os.times()
        command = [options.program, "report", folder / "rsa.h5", "--out", folder / "report"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        _, _, user, system, wall = np.subtract(os.times(), start)
        print(f"{wall:.1f} s, and {user + system:.1f} s of CPU time")
        for kind in ("html", "svg", "csv"):
            size = sum(file.stat().st_size for file in (folder / "report").glob(f"*.{kind}"))
            print(f"{kind}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
