"""Checks rsa-gpu's measures and geometries against rsatoolbox, and --control against SciPy.

Prints the greatest difference of each, and fails if one is too great.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from rsatoolbox.data import Dataset
from rsatoolbox.rdm import RDMs, calc_rdm, compare
from scipy import stats
from scipy.spatial.distance import pdist, squareform

from bench import program
from bench.peers.rows import Floats

AGREEMENT = 1e-6
WORDS = 400
# rsatoolbox's name for each measure. Its whitened cosine of two RDMs is their linear CKA.
MEASURES = {
    "spearman": "spearman",
    "pearson": "corr",
    "kendall": "kendall",
    "rho_a": "rho-a",
    "cka": "cosine_cov",
}


@dataclass(frozen=True)
class Model:
    name: str
    geometry: str
    rows: Floats

    def rdm(self, words: Sequence[int]) -> Floats:
        rows = self.rows[words].astype(np.float64)
        if self.geometry == "precomputed":
            return np.asarray(squareform(rows[:, words]))
        if self.geometry == "cosine":  # rsatoolbox has no such RDM.
            return np.asarray(pdist(rows, "cosine"))
        cells: Floats = calc_rdm(Dataset(rows), method=self.geometry).get_vectors()[0]
        # Its Euclidean RDM holds squares.
        return np.sqrt(cells) if self.geometry == "euclidean" else cells


def related_models(random: np.random.Generator) -> list[Model]:
    meaning = random.standard_normal((WORDS, 10))

    def view(dim: int) -> Floats:
        noise = 2 * random.standard_normal((WORDS, dim))
        return (meaning @ random.standard_normal((10, dim)) + noise).astype(np.float32)

    repeating = view(30)
    repeating[random.random(WORDS) < 0.3] = repeating[0]
    ratings = squareform(np.round(pdist(view(8)) / 3)).astype(np.float32)
    return [
        Model("plain", "cosine", view(50)),
        Model("repeating", "cosine", repeating),
        Model("shifted", "correlation", view(40) + np.float32(5)),
        Model("flat", "euclidean", view(20)),
        Model("ratings", "precomputed", ratings),
    ]


def write(folder: Path, models: Sequence[Model], counts: Floats) -> None:
    (folder / "words.txt").write_text("".join(f"w{row}\n" for row in range(WORDS)))
    lexicon = (f"w{row}\t{count:.0f}\n" for row, count in enumerate(counts))
    (folder / "lexicon.tsv").write_text("word\tcount\n" + "".join(lexicon))
    lines = []
    for model in models:
        np.save(folder / f"{model.name}.npy", model.rows)
        lines.append(f"{model.name}.npy,vocab=words.txt,geometry={model.geometry}\n")
    (folder / "list.txt").write_text("".join(lines))


def read(folder: Path, name: str) -> Iterator[tuple[list[int], Floats]]:
    """Each sample's rows, and its [model, model]."""
    with h5py.File(folder / "rsa.h5") as file:
        for words, values in zip(file["all/words"].asstr(), file["all"][name], strict=True):
            yield [int(word[1:]) for word in words], values


def partial_spearman(rdms: Sequence[Floats], control: Floats) -> Floats:
    """The correlations of what is left of the ranks after regressing them on the control's."""
    x = stats.rankdata(control)
    residuals = []
    for y in map(stats.rankdata, rdms):
        line = stats.linregress(x, y)
        residuals.append(y - line.slope * x - line.intercept)
    return np.asarray(np.corrcoef(residuals))


def main() -> None:
    options = program.option_parser("cross_check", __doc__).parse_args()
    random = np.random.default_rng(1)
    models = related_models(random)
    counts = np.floor(1 + 50 * random.pareto(1, WORDS))
    sampling = ["--samples", 2, "--sample-size", WORDS // 2]
    differences: dict[str, Floats] = {}

    def record(name: str, ours: Floats, theirs: Floats) -> None:
        greatest = np.abs(ours - theirs).max(axis=1)
        differences[name] = np.maximum(differences.get(name, 0), greatest)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(folder, models, counts)
        program.run(folder, options, *sampling, "--measure", ",".join(MEASURES))
        for measure, method in MEASURES.items():
            for words, ours in read(folder, measure):
                rdms = RDMs(np.array([model.rdm(words) for model in models]))
                record(f"{measure} (rsatoolbox's {method})", ours, compare(rdms, rdms, method))

        lexicon = ["--lexicon", folder / "lexicon.tsv"]
        program.run(folder, options, *sampling, *lexicon, "--control", "frequency")
        for words, ours in read(folder, "spearman_partial"):
            # Ratios rank as differences of logarithms do, but rounding never parts equal ones.
            ratios = counts[words, None] / counts[words]
            control = squareform(np.maximum(ratios, ratios.T), checks=False)
            theirs = partial_spearman([model.rdm(words) for model in models], control)
            record("--control frequency (SciPy)", ours, theirs)

        program.run(folder, options, *sampling, "--control", models[-1].name)
        for words, ours in read(folder, "spearman_partial"):
            *others, control = (model.rdm(words) for model in models)
            record("--control MODEL (SciPy)", ours[:-1, :-1], partial_spearman(others, control))

    print("| measure | " + " | ".join(f"{m.name} ({m.geometry})" for m in models) + " |")
    print("|---|" + "--:|" * len(models))
    for measure, by_model in differences.items():
        print(f"| {measure} | " + " | ".join(f"{value:.0e}" for value in by_model) + " |")
    if failed := [measure for measure, found in differences.items() if not found.max() < AGREEMENT]:
        sys.exit(f"differences of {AGREEMENT} or more: {', '.join(failed)}")


if __name__ == "__main__":
    main()
