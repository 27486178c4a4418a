"""The jobs that bench.compare times. Their vectors are random: only their shape is real."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from scipy import sparse

from bench.peers.rows import Floats

Model: TypeAlias = Floats | sparse.csr_array
MakeModel = Callable[[np.random.Generator, int, int], Model]


def gaussian(random: np.random.Generator, words: int, dim: int) -> Floats:
    return random.standard_normal((words, dim), np.float32)


def mostly_identical(random: np.random.Generator, words: int, dim: int) -> Floats:
    """88% of the rows are one vector, as in the LDA model of Lenci et al. (2022)."""
    rows = gaussian(random, words, dim)
    rows[random.random(words) < 0.88] = rows[0]
    return rows


def mostly_orthogonal(random: np.random.Generator, words: int, dim: int) -> Floats:
    """Nine pairs in ten share no context, so their cosines tie at zero."""
    own = np.arange(dim) % 10 == random.integers(10, size=(words, 1))
    return np.where(own, gaussian(random, words, dim), np.float32(0))


def like_ppmi(random: np.random.Generator, words: int, dim: int) -> sparse.csr_array:
    """Non-negative, 4% filled, and far more often so in the first contexts."""
    counts = random.binomial(words, 0.02 + 35 / (np.arange(dim) + 50))
    rows = np.concatenate([random.choice(words, count, replace=False) for count in counts])
    values = 5 * random.random(len(rows), np.float32)
    starts = np.concatenate([[0], np.cumsum(counts)])
    return sparse.csc_array((values, rows, starts), shape=(words, dim)).tocsr()


@dataclass(frozen=True)
class Job:
    name: str
    groups: Sequence[tuple[int, int, MakeModel]]  # how many models, their width, their kind
    samples: int = 10
    sample_size: int = 1000
    vocabulary: int = 10_000

    def write(self, folder: Path) -> list[Model]:
        """Writes the models, whose words are their row numbers, and FOLDER/list.txt."""
        random = np.random.default_rng(1)
        (folder / "words.txt").write_text("".join(f"{row}\n" for row in range(self.vocabulary)))
        models: list[Model] = []
        lines = []
        for count, dim, make in self.groups:
            for _ in range(count):
                model = make(random, self.vocabulary, dim)
                path = folder / f"m{len(models)}.{'npz' if sparse.issparse(model) else 'npy'}"
                if sparse.issparse(model):
                    sparse.save_npz(path, model, compressed=False)
                else:
                    np.save(path, model)
                    model = np.load(path, mmap_mode="r")
                models.append(model)
                lines.append(f"{path.stem},{path.name},vocab=words.txt\n")
        (folder / "list.txt").write_text("".join(lines))
        return models


PAPER_MODELS: list[tuple[int, int, MakeModel]] = [
    (1, 10_000, like_ppmi),
    (1, 300, mostly_identical),
    (15, 300, gaussian),
    (3, 1024, gaussian),
    (4, 2000, gaussian),
    (3, 10_000, like_ppmi),
]

JOBS = [
    Job("27x300", [(27, 300, gaussian)]),
    Job("paper", PAPER_MODELS),
    Job("ties", [(14, 300, mostly_orthogonal), (13, 300, mostly_identical)]),
    Job("270-models", [(270, 300, gaussian)], samples=2, vocabulary=2000),
    Job("100-samples", [(27, 300, gaussian)], samples=100),
    Job("5000-words", [(27, 300, gaussian)], samples=1, sample_size=5000, vocabulary=5000),
]
