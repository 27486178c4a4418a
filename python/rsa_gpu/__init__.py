"""Representational Similarity Analysis of embedding models, on a GPU or the CPU.

>>> import numpy as np, rsa_gpu
>>> x = np.random.default_rng(0).standard_normal((200, 16))
>>> found = rsa_gpu.compare({"whole": x, "half": x[:, :8]})
>>> round(float(found.spearman.sel(model_a="whole", model_b="half")), 1)
0.7
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._analysis import report, summary
    from ._count import count
    from ._embed.function import embed
    from ._evaluate import evaluate
    from ._extrinsic.function import extrinsic
    from ._factors import factors
    from ._model import Model, load
    from ._plot import plot
    from ._study import compare, open_result, release_memory, study
    from ._train.function import train

    __version__: str

__all__ = [
    "Model",
    "compare",
    "count",
    "embed",
    "evaluate",
    "extrinsic",
    "factors",
    "load",
    "open_result",
    "plot",
    "release_memory",
    "report",
    "study",
    "summary",
    "train",
]

if not TYPE_CHECKING:
    # Names are imported on first use, so that the command does not wait for xarray and pandas.
    _HOMES = {
        "Model": "_model",
        "compare": "_study",
        "count": "_count",
        "embed": "_embed.function",
        "evaluate": "_evaluate",
        "extrinsic": "_extrinsic.function",
        "factors": "_factors",
        "load": "_model",
        "open_result": "_study",
        "plot": "_plot",
        "release_memory": "_study",
        "report": "_analysis",
        "study": "_study",
        "summary": "_analysis",
        "train": "_train.function",
        "__version__": "_library",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return sorted(_HOMES)
