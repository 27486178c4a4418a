"""Keywords as the engine reads them: as text, by the rules of the command's options."""

import os
from collections.abc import Iterable, Mapping

import numpy as np

from ._library import library

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> bytes:
    return os.fsencode(os.path.expanduser(path))


def as_bytes(text: object) -> bytes:
    """Words and names keep any bytes that are not UTF-8, as file names do."""
    return text if isinstance(text, bytes) else str(text).encode(errors="surrogateescape")


def option(name: str, value: object = "") -> str:
    """For a message: the keyword, or under a command the flag."""
    return str(library.rsa_option(name.encode(), str(value).encode()).decode())


_PATHS = {"answers", "config", "factors", "lexicon", "models", "out", "samples_from", "tasks"}
_PATHS |= {"corpus", "lists", "vocab"}
# What stands between the two parts of these on the command line.
_JOINS = dict.fromkeys(["columns", "dependency_columns", "low_count", "scale"], ":")
_JOINS |= {"shard": "/"}


def _as_text(name: str, value: object) -> bytes:
    if isinstance(value, bool | np.bool_):
        return b"true" if value else b"false"
    if name in _PATHS:
        if not isinstance(value, str | os.PathLike):
            raise ValueError(f"{name} takes a path, not a {type(value).__name__}")
        return as_path(value)
    if name == "memory" and isinstance(value, int | np.integer):
        return f"{value / 1024}K".encode()
    return as_bytes(value)


def _values(name: str, value: object) -> list[bytes]:
    if name == "device" or isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [_as_text(name, value)]
    if name in _JOINS:
        return [_JOINS[name].join(map(str, value)).encode()]
    if isinstance(value, Mapping):
        return [as_bytes(f"{key}={rule}") for key, rule in value.items()]
    return [_as_text(name, item) for item in value]


def spelled(**keywords: object) -> dict[str, list[bytes]]:
    """Leaves out those that are None."""
    return {name: _values(name, value) for name, value in keywords.items() if value is not None}
