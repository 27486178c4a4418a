"""Models, in files or in memory, and how the engine is told of them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
import xarray as xr

from ._given import is_given, squares, with_columns_as_rows
from ._job import run
from ._matrix import Described, describe_matrix
from ._options import PathLike, as_bytes, as_path, spelled

Models: TypeAlias = Mapping[str, Any] | Sequence[Any]


def _frame_rows(frame: pd.DataFrame) -> object:
    others = [name for name, dtype in frame.dtypes.items() if dtype.kind not in "biuf"]
    if others:
        raise ValueError(
            f"the DataFrame's column {others[0]!r} does not hold numbers\n"
            f"  if it holds the words, use set_index({others[0]!r}); else drop it"
        )
    if {getattr(dtype, "fill_value", None) for dtype in frame.dtypes} == {0}:
        return frame.sparse.to_coo()
    rows = frame.to_numpy()
    return frame.to_numpy(float, na_value=np.nan) if rows.dtype == object else rows


def _labels(index: pd.Index) -> list[Any] | None:
    if index.nlevels > 1:
        raise ValueError("the index has several levels\n  keep only that of the words")
    if isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1):
        return None
    if index.hasnans:
        raise ValueError(
            "the index lacks a word\n  pandas reads the words null, nan and NA as missing, "
            "unless given keep_default_na=False"
        )
    return list(index)


def _unlabelled(held: Any) -> tuple[Any, list[Any] | None]:
    """The bare rows, and their words if they come with any."""
    if isinstance(held, pd.DataFrame):
        return _frame_rows(held), _labels(held.index)
    if isinstance(held, xr.DataArray):
        index = held.indexes.get(held.dims[0]) if held.dims else None
        return held.data, None if index is None else _labels(index)
    keyed = getattr(held, "wv", held)
    if hasattr(keyed, "index_to_key"):
        return keyed.vectors, keyed.index_to_key
    return held, None


class Model:
    """Vectors with their words, and how they are to be read.

    Args:
        vectors: A matrix with a row for each word, which is not copied: a NumPy array, a SciPy
            sparse matrix, a DataFrame, a DataArray, gensim's KeyedVectors, or a tensor of PyTorch,
            JAX or CuPy, on the CPU or a GPU. Or the path of a model's file or folder.
        words: One for each row. By default those that `vectors` has, or else "0", "1", "2"...
        geometry: How two rows are compared: "cosine", "correlation", "dot", "euclidean",
            "poincare", "lorentz", "gaussian", "gaussian_el", "gaussian_kl", or for a given matrix
            "precomputed" or "similarity".
        key: Keeps the words that match a pattern, such as "/c/en/{}", as what stands for the {}.
        zeros: With "missing", a row of zeros is a word that the model lacks.
        center: Centres or standardises each dimension, over all the words, before the geometry.
        group: For the means within and between groups. A stack or a pattern is its own by default.
        skip: Buckets in which the model's values are NaN.
        partial: It may lack words, and leaves the samples as they are. Its pairs use the words
            that both have, which `words_used` counts.
        vocab, tensor, member, columns: For a file, as those fields of a model list. In `study` and
            `evaluate`, a `tensor` such as "layer*" makes a model of each match.

    >>> Model(np.eye(3), words=["cat", "dog", "car"], geometry="euclidean")
    <Model: 3 x 3, euclidean>
    """

    def __init__(
        self,
        vectors: Any,
        words: Iterable[Any] | None = None,
        geometry: str = "cosine",
        *,
        key: str | None = None,
        zeros: Literal["missing"] | None = None,
        center: Literal["mean", "zscore"] | None = None,
        group: str | None = None,
        skip: str | Sequence[str] | None = None,
        partial: bool = False,
        vocab: PathLike | None = None,
        tensor: str | None = None,
        member: str | None = None,
        columns: str | tuple[str | int, str | int] | None = None,
    ) -> None:
        if is_given(geometry) and isinstance(vectors, pd.DataFrame):
            vectors = with_columns_as_rows(vectors)
        self.vectors, own_words = _unlabelled(vectors)
        if isinstance(words, str | bytes | os.PathLike | set | frozenset):
            raise ValueError("words takes a list, in the order of the rows")
        self.words: list[Any] | None = own_words if words is None else list(words)
        self.geometry = geometry
        self.center, self.group, self.skip, self.partial = center, group, skip, partial
        of_file = spelled(vocab=vocab, tensor=tensor, member=member, columns=columns)
        self._fields = spelled(key=key, zeros=zeros) | of_file
        if self._is_file and words is not None:
            raise ValueError("a file takes its words from vocab, not from words")
        if of_file and not self._is_file:
            raise ValueError(f"{next(iter(of_file))} is for a model in a file")

    def __repr__(self) -> str:
        if self._is_file:
            return f"<Model: {self.vectors}, {self.geometry}>"
        return f"<Model: {' x '.join(map(str, np.shape(self.vectors)))}, {self.geometry}>"

    @property
    def _is_file(self) -> bool:
        return isinstance(self.vectors, str | os.PathLike)

    @property
    def _kept(self) -> dict[str, Any]:
        """The fields that still apply once the model is in memory."""
        return {name: getattr(self, name) for name in ("center", "group", "skip", "partial")}

    def _describe(self, name: str, owners: list[object]) -> Iterator[Described]:
        """One model, or for a stack of given matrices several."""
        fields = self._fields | spelled(geometry=self.geometry, **self._kept)
        if self._is_file:
            yield {"name": as_bytes(name), "fields": fields, "path": as_path(self.vectors)}
            return
        words = None if self.words is None else _joined(self.words)
        matrices = squares(self.vectors) if is_given(self.geometry) else {"": self.vectors}
        if "" not in matrices:
            fields = spelled(group=name) | fields
        common = {"fields": fields, "words": words}
        for ending, matrix in matrices.items():
            described = describe_matrix(matrix, owners)
            yield common | {"name": as_bytes(name + ending), "matrix": described}


def _joined(words: Sequence[Any]) -> bytes:
    """Each word and then a zero byte, which is far quicker to hand over than a list."""
    try:
        joined = as_bytes("\0".join([*words, ""]))
    except TypeError:
        joined = b"\0".join([*map(as_bytes, words), b""])
    if joined.count(0) != len(words):
        raise ValueError("one of its words holds a NUL character")
    return joined


def named(models: Models) -> dict[str, Any]:
    if isinstance(models, Mapping):
        if len({str(name) for name in models}) < len(models):
            raise ValueError("two models have one name\n  give each model a name of its own")
        return {str(name): model for name, model in models.items()}
    if isinstance(models, str) or not isinstance(models, Sequence):
        raise ValueError(
            f"the models are one {type(models).__name__}\n"
            "  give a dict from names to models, as in {'a': x, 'b': y}"
        )
    return {f"model{number}": model for number, model in enumerate(models, 1)}


def describe_models(models: Models, owners: list[object]) -> list[Described]:
    """Adds to `owners` what must live while the engine reads."""
    described: list[Described] = []
    for name, given in named(models).items():
        try:
            model = given if isinstance(given, Model) else Model(given)
            described += model._describe(name, owners)
        except (BufferError, ValueError) as error:
            raise ValueError(f"model {name!r}: {error}") from None
    return described


def rows_in(found: Mapping[str, Any]) -> Any:
    """What the engine has read, as an array or as CSR."""
    if not len(found["row_starts"]):
        return found["values"].reshape(found["shape"])
    from scipy.sparse import csr_array

    parts = found["values"], found["columns"], found["row_starts"]
    return csr_array(parts, tuple(found["shape"]))


def loaded(model: Model, accept_row_count: bool = False) -> Model:
    """The model itself, if it is in memory."""
    if not model._is_file:
        return model
    described = next(model._describe("", []))
    described["fields"].pop("center", None)  # The rows stay as stored, as under a geometry.
    found = run("load", model=described, accept_row_count=accept_row_count)
    return Model(rows_in(found), found["words"], model.geometry, **model._kept)


def load(
    path: PathLike,
    geometry: str = "cosine",
    *,
    key: str | None = None,
    zeros: Literal["missing"] | None = None,
    center: Literal["mean", "zscore"] | None = None,
    group: str | None = None,
    skip: str | Sequence[str] | None = None,
    partial: bool = False,
    vocab: PathLike | None = None,
    tensor: str | None = None,
    member: str | None = None,
    columns: str | tuple[str | int, str | int] | None = None,
    accept_row_count: bool = False,
) -> Model:
    """Reads a whole model of any format into memory. The keywords are those of `Model`.

    Its `vectors` are a NumPy array, or a SciPy CSR array if the file is sparse. Rows that are no
    word, such as word pieces, are left out. A study needs no `load`: it reads only sampled rows.

    >>> glove = load("glove.6B.zip", member="glove.6B.50d.txt")  # doctest: +SKIP
    >>> glove.vectors[glove.words.index("cat")]  # doctest: +SKIP
    """
    model = Model(
        os.fspath(path),
        geometry=geometry,
        key=key,
        zeros=zeros,
        center=center,
        group=group,
        skip=skip,
        partial=partial,
        vocab=vocab,
        tensor=tensor,
        member=member,
        columns=columns,
    )
    return loaded(model, accept_row_count)
