"""Checks the keywords of `embed`, and fills in the paper's values."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

from .._options import option
from .layers import layer_names

POOLINGS = ("sum", "mean", "first", "last")
DTYPES = ("float32", "bfloat16", "float16")
CENTERS = ("mean", "zscore")

_CHOICES = {"pooling": POOLINGS, "dtype": DTYPES, "center": CENTERS}
_LEAST = {"contexts": 0, "seed": 0, "min_count": 1, "threads": 1, "batch": 1}
_OF_CORPUS = ("corpus", "format", "length", "seed", "min_count")
# Beside each keyword, those that would have no effect.
_EXCLUDED = {
    "items": (*_OF_CORPUS, "words", "words_from", "contexts", "lowercase"),
    "words": ("words_from", "min_count"),
    "words_from": ("min_count",),
}


@dataclass(frozen=True)
class Recipe:
    """All that decides the vectors, besides the network and the texts."""

    unit: Literal["word", "item"]
    layers: list[str]
    pooling: str
    dtype: str
    contexts: int = 0
    length: list[int] | None = None
    seed: int | None = None


def _is_whole(value: object, least: int) -> bool:
    return isinstance(value, Integral) and least <= int(value) < 2**64


def _length(given: Any) -> list[int]:
    parts = list(map(str, given)) if isinstance(given, tuple | list) else str(given).split(":")
    bounds = [int(part) if part.isdecimal() else 0 for part in parts]
    if len(bounds) == 2 and _is_whole(bounds[0], 1) and _is_whole(bounds[1], bounds[0]):
        return bounds
    raise ValueError(
        f"{option('length')}: {given!r} is no range\n"
        f"  give the fewest and the most tokens, as in {option('length', '4:21')}"
    )


def _check_each(given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if name in _CHOICES and value not in _CHOICES[name]:
            raise ValueError(
                f"{option(name)} cannot be {value!r}\n  give one of {', '.join(_CHOICES[name])}"
            )
        if name in _LEAST and not _is_whole(value, _LEAST[name]):
            raise ValueError(f"{option(name)}: {value!r} is not a whole number from {_LEAST[name]}")
        if name in ("model", "out", "name") and not str(value).strip():
            raise ValueError(f"{option(name)} is empty")
        for other in _EXCLUDED.get(name, ()):
            if other in given:
                raise ValueError(f"{option(other)} has no effect with {option(name)}\n  drop one")


def group_name(keywords: Mapping[str, Any]) -> str:
    path = keywords["model"] if keywords["out"] is None else keywords["out"]
    name = str(keywords["name"] or os.path.basename(os.path.abspath(path))).strip()
    if name.startswith("#") or not name.isprintable():
        raise ValueError(f"{name!r} cannot name models in a list\n  give another {option('name')}")
    return name


def recipe_of(keywords: Mapping[str, Any]) -> Recipe:
    given = {name: value for name, value in keywords.items() if value is not None}
    _check_each(given)
    layers = layer_names(given.get("layers", "F4,L4,L"))
    dtype = given.get("dtype", "float32")
    if "items" in given:
        return Recipe("item", layers, given.get("pooling", "mean"), dtype)
    pooling, contexts = given.get("pooling", "sum"), int(given.get("contexts", 10))
    if contexts == 0:
        if "words" not in given and "words_from" not in given:
            raise ValueError(
                f"no words are given\n  give {option('words')} or {option('words_from')}"
            )
        return Recipe("word", layers, pooling, dtype)
    if "corpus" not in given:
        raise ValueError(
            f"no corpus is given\n  give {option('corpus')}; or {option('contexts', 0)} for words "
            f"alone; or {option('items')} for whole sentences"
        )
    length, seed = _length(given.get("length", "4:21")), int(given.get("seed", 0))
    return Recipe("word", layers, pooling, dtype, contexts, length, seed)
