"""Simulated experiments with subjects, for the scripts that check and time --target."""

import argparse
import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from bench import program
from bench.peers.rows import Floats


def distances(random: np.random.Generator, items: int, features: int) -> Floats:
    """The condensed RDM of items with so many random features, at about unit variance."""
    rdm: Floats = pdist(random.standard_normal((items, features)))
    return rdm


def write(folder: Path, items: int, models: Mapping[str, Floats], subjects: Floats) -> None:
    """Lists condensed RDMs: the models, and the target 'subjects'."""
    (folder / "items.txt").write_text("".join(f"item{i}\n" for i in range(items)))
    with (folder / "list.txt").open("w") as listing:
        for name, rdms in {**models, "subjects": subjects.squeeze()}.items():
            np.save(folder / f"{name}.npy", rdms)
            listing.write(f"{name},{name}.npy,vocab=items.txt,geometry=precomputed\n")


def run(folder: Path, options: argparse.Namespace) -> float:
    """Gives the seconds that it took."""
    target = ["--target", "subjects", "--bootstrap", options.replicates]
    return program.run(folder, options, "--sample-size", "all", *target)


def scores(folder: Path, options: argparse.Namespace) -> dict[str, Any]:
    command = [options.program, "summary", str(folder / "rsa.h5"), "--json"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return dict(json.loads(printed)["target"]["all"])
