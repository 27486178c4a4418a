"""Each family's trainer. Importing this takes seconds, and needs the extra."""

import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from .._library import __version__
from .glove import glove
from .matrices import lda, lsa, ppmi, svd
from .predict import cbow, fasttext, sgns
from .random_indexing import random_indexing
from .training import Training, Vectors

_TRAINERS: dict[str, Callable[[Training], Vectors | csr_array]] = {
    "PPMI": ppmi,
    "SVD": svd,
    "LSA": lsa,
    "LDA": lda,
    "GloVe": glove,
    "RI": partial(random_indexing, permuted=False),
    "RI-perm": partial(random_indexing, permuted=True),
    "SGNS": sgns,
    "CBOW": cbow,
    "FastText": fasttext,
}
_TOOLS = ("numpy", "scipy", "gensim", "numba")


def trained(training: Training) -> tuple[Vectors | csr_array, dict[str, Any]]:
    """The rows, and what the record says of them."""
    start, name = time.monotonic(), training.design.name
    with threadpool_limits(training.workers):  # The sums of BLAS depend on its threads.
        rows = _TRAINERS[training.design.family.name](training)
    if not np.isfinite(rows if isinstance(rows, np.ndarray) else rows.data).all():
        raise RuntimeError(f"the training of {name} has diverged\n  try another seed")
    filled = rows.any(axis=1) if isinstance(rows, np.ndarray) else np.diff(rows.indptr)
    if not filled.any():
        raise ValueError(f"no word has a context for {name}\n  check the corpus's format")
    return rows, {
        "settings": asdict(training.settings),
        "dimensions": rows.shape[1],
        "zero_rows": rows.shape[0] - int(np.count_nonzero(filled)),
        "workers": training.workers,
        "seconds": round(time.monotonic() - start, 1),
        "versions": {"rsa-gpu": __version__} | {tool: version(tool) for tool in _TOOLS},
    }
