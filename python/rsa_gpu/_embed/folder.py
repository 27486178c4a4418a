"""The output, which appears whole, and the work towards it in OUT.partial."""

import json
import os
import shutil
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._files import durable, locked
from .._job import warn
from .._options import PathLike, option

FORMAT = 1
_RECORD = "embed.json"
# The list takes its words from JSON: as a line, "room 101" would pass for a word with its count.
_VOCABULARY = "words.json"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)


def _cell(text: str) -> str:
    is_plain = all(c.isalnum() or c in "._-+" for c in text)
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def list_lines(layers: Mapping[str, str], fields: Mapping[str, str]) -> list[str]:
    """`layers` has each layer's model's name."""
    rest = "".join(f",{key}={_cell(value)}" for key, value in fields.items())
    return [
        f"{_cell(name)},{layer}.npy,vocab={_VOCABULARY}{rest}" for layer, name in layers.items()
    ]


def _files_of(record: Mapping[str, Any]) -> set[str]:
    return {_RECORD, _VOCABULARY, "words.txt", "list.txt", *(f"{x}.npy" for x in record["layers"])}


class Folder:
    """Within `with`, this process alone may write it. Raises ValueError before it would lose
    anything."""

    def __init__(self, out: PathLike, force: bool) -> None:
        self._name, self._force = os.fspath(out), force
        self._path = Path(out).expanduser().resolve()
        if os.path.ismount(self._path) or Path.cwd().is_relative_to(self._path):
            raise ValueError(f"{out} cannot be replaced as a whole\n  name a folder inside it")
        self._work = self._path.with_name(self._path.name + ".partial")
        self._sums = self._work / "sums.npz"
        self.fingerprint = ""  # Of this run, once its sentences are known.

    def __enter__(self) -> Self:
        self.stored = self._stored_record()
        self._lock = ExitStack()
        self._lock.enter_context(locked(self._work, self._name))
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def _stored_record(self) -> dict[str, Any] | None:
        if not self._path.exists() or self._path.is_dir() and not os.listdir(self._path):
            return None
        with suppress(OSError, ValueError, KeyError, TypeError):
            record: dict[str, Any] = json.loads((self._path / _RECORD).read_bytes())
            if record["format"] == FORMAT:
                return record
        raise ValueError(
            f"{self._name} exists, and is no output of this release's embed\n"
            f"  remove it, or give another {option('out')}"
        )

    def _taken(self, path: object, what: str) -> ValueError:
        return ValueError(
            f"{path} holds {what}\n  give another {option('out')}, or replace it with "
            f"{option('force', 'true')}"
        )

    def check_replaceable(self) -> None:
        if self.stored and (others := set(os.listdir(self._path)) - _files_of(self.stored)):
            raise ValueError(
                f"{self._name} also holds {min(others)!r}, which would be lost with it\n"
                f"  move that, or give another {option('out')}"
            )

    def check_recipe(self, recipe: Mapping[str, Any]) -> None:
        """Tells of another run's output before anything slow is done."""
        if self._force:
            self.check_replaceable()
        elif self.stored:
            for key, value in recipe.items():
                if (stored := self.stored["recipe"].get(key)) != value:
                    raise self._taken(self._name, f"vectors whose {key} is {stored}, not {value}")

    def finished(self) -> dict[str, NDArray[np.float32]] | None:
        """The layers, if this very run has written them before."""
        if self._force or not self.stored:
            return None
        if self.stored["fingerprint"] != self.fingerprint:
            raise self._taken(self._name, "the vectors of another model, corpus or list of words")
        try:
            return {name: np.load(self._path / f"{name}.npy") for name in self.stored["layers"]}
        except (OSError, ValueError, EOFError) as error:
            raise self._taken(self._name, f"a damaged output ({error})") from None

    def has_sums(self) -> bool:
        return self._sums.exists()

    def begin(self, size: int) -> tuple[int, NDArray[np.float32]] | None:
        """What save_sums() was last given by this run, whose vectors take `size` bytes."""
        # The last sums stay until the next ones, or the output, are whole.
        needed = size if self.has_sums() else 2 * size
        if needed > shutil.disk_usage(self._work).free:
            raise RuntimeError(
                f"the disk of {self._name} lacks room for {needed / 2**30:.1f} GiB\n"
                f"  make room, or give another {option('out')}"
            )
        if not self.has_sums():
            return None
        try:
            with np.load(self._sums) as saved:
                if saved["fingerprint"] == self.fingerprint:
                    return int(saved["done"]), saved["sums"]
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError):
            warn(f"{self._sums} is damaged, so the run starts again")
            return None
        if not self._force:
            raise self._taken(self._work, "the unfinished work of another run")
        return None

    def save_sums(self, done: int, sums: NDArray[np.float32]) -> None:
        fresh = self._work / "sums.new"
        try:
            with durable(fresh) as file:
                np.savez(file, fingerprint=self.fingerprint, done=done, sums=sums)
            fresh.replace(self._sums)
        finally:
            fresh.unlink(missing_ok=True)

    def write(self, layers: Mapping[str, NDArray[np.float32]], record: Mapping[str, Any]) -> None:
        fresh, old = self._work / "new", self._work / "old"
        for left in fresh, old:
            shutil.rmtree(left, ignore_errors=True)
        fresh.mkdir()
        for name, vectors in layers.items():
            with durable(fresh / f"{name}.npy") as file:
                np.save(file, np.ascontiguousarray(vectors))
        words = list(record["contexts"])
        texts = {
            "words.txt": "\n".join(words),
            _VOCABULARY: _json(words),
            "list.txt": "\n".join(record["list"]),
            _RECORD: _json(record),
        }
        for name, text in texts.items():
            with durable(fresh / name) as file:
                file.write(f"{text}\n".encode(errors="backslashreplace"))
        if self.stored:
            self.check_replaceable()
            self._path.rename(old)
        fresh.rename(self._path)
        shutil.rmtree(old, ignore_errors=True)
        for left in self._sums, self._work / "sums.new":
            left.unlink(missing_ok=True)
