"""The output. Its record, train.json, says which models are finished and how each was made."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy.sparse import csr_array, save_npz

from .._files import durable, locked
from .._options import PathLike, option
from .corpus import Corpus
from .designs import Design, design_named
from .settings import Settings
from .study_files import study_files
from .training import Vectors

_FORMAT = 1
_RECORD = "train.json"
_OURS = (_RECORD, "models", "list.txt", "factors.csv", "lexicon.tsv", "study.toml")
_log = logging.getLogger("rsa_gpu")


def _stored_record(path: Path) -> dict[str, Any]:
    taken = [name for name in _OURS if (path / name).exists()]
    if not taken:
        return {"format": _FORMAT, "models": {}, "written": []}
    with suppress(OSError, ValueError, KeyError, TypeError):
        record: dict[str, Any] = json.loads((path / _RECORD).read_bytes())
        if record["format"] == _FORMAT and {"models", "written"} <= set(record):
            return record
    raise ValueError(
        f"{path / taken[0]} exists, and is no output of this release's train\n"
        f"  move it, or give another {option('out')}"
    )


def _difference(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> str | None:
    for name, value in wanted.items():
        if stored[name] != value:
            was, now = ("unset" if x is None else str(x).lower() for x in (stored[name], value))
            return f"{option(name)} {was}, not {now}"
    return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class Folder:
    """Raises ValueError before it would lose a model, unless `force`."""

    def __init__(self, path: Path, scratch: Path, force: bool) -> None:
        self.path, self.scratch, self._force = path, scratch, force
        self._record = _stored_record(path)

    def _refuse(self, cause: str, forced: str) -> None:
        if not self._force:
            raise ValueError(
                f"{cause}\n  give another {option('out')}, or {option('force', 'true')} to {forced}"
            )

    def _is_whole(self, design: Design) -> bool:
        made, file = self._record["models"].get(design.name), self.path / design.file
        return (
            made is not None
            and file.with_suffix(".vocab").is_file()
            and file.is_file()
            and file.stat().st_size == made["bytes"]
        )

    def finished(self) -> list[Design]:
        return list(filter(self._is_whole, map(design_named, self._record["models"])))

    def _other_source(self, corpus: Corpus) -> str | None:
        if not self._record["models"]:
            return None
        stored = self._record["corpus"]
        if [file["sha256"] for file in stored] != [file["sha256"] for file in corpus.files]:
            return f"another corpus, or another state or order of its files ({stored[0]['path']})"
        return _difference(self._record["reading"], corpus.reading)

    def unfinished(self, wanted: Mapping[Design, Settings], corpus: Corpus) -> list[Design]:
        if difference := self._other_source(corpus):
            if self.finished():
                self._refuse(
                    f"the models in {self.path} were trained with {difference}", "delete them all"
                )
            return list(wanted)
        left = []
        for design, settings in wanted.items():
            made = self._record["models"].get(design.name)
            if not self._is_whole(design):
                if made:
                    _log.info("%s is missing or damaged", self.path / design.file)
                left.append(design)
            elif difference := _difference(made["settings"], asdict(settings)):
                self._refuse(
                    f"{self.path / design.file} was trained with {difference}",
                    "train again each model whose settings differ",
                )
                left.append(design)
        return left

    @contextmanager
    def _replacing(self, name: str | Path) -> Iterator[IO[bytes]]:
        path = self.path / name
        fresh = self.scratch / f"{path.name}.new"
        with durable(fresh) as file:
            yield file
        path.parent.mkdir(exist_ok=True)
        shutil.move(fresh, path)  # models/ may be a link to another disk.

    def _save_record(self) -> None:
        with self._replacing(_RECORD) as file:
            file.write(f"{json.dumps(self._record, indent=1)}\n".encode())

    def _adopt(self, corpus: Corpus) -> None:
        """Models of another corpus go only now, when there is one to take their place."""
        if self._other_source(corpus):
            for design in map(design_named, self._record["models"]):
                for file in Path(design.file), Path(design.file).with_suffix(".vocab"):
                    (self.path / file).unlink(missing_ok=True)
            self._record["models"] = {}
        self._record |= {"corpus": corpus.files, "reading": corpus.reading}
        self._record |= {"words": len(corpus.words), "tokens": corpus.size}

    def add(
        self, design: Design, rows: Vectors | csr_array, corpus: Corpus, made: Mapping[str, Any]
    ) -> None:
        self._adopt(corpus)
        with self._replacing(design.file) as file:
            if isinstance(rows, np.ndarray):
                np.save(file, np.ascontiguousarray(rows, np.float32))
            else:
                save_npz(file, rows, compressed=False)
            size = file.tell()
            # While one file takes another's place, the record vouches for neither.
            self._record["models"][design.name] = {**made, "bytes": None}
            self._save_record()
        # As a line, "room 101" would pass for a word with its count.
        with self._replacing(Path(design.file).with_suffix(".vocab")) as file:
            file.write(json.dumps(corpus.words, ensure_ascii=False, indent=0).encode())
        self._record["models"][design.name]["bytes"] = size
        self._save_record()

    def list_models(self, corpus: Corpus) -> list[Path]:
        """Brings the study's files up to date, but for those that were edited, which it gives."""
        contents, edited = study_files(self.finished(), corpus), []
        written = self._record["written"] = sorted(
            {*self._record["written"], *map(_digest, contents.values())}
        )
        self._save_record()
        for name, content in contents.items():
            present = (self.path / name).read_bytes() if (self.path / name).exists() else None
            if present is not None and _digest(present) not in written:
                edited.append(self.path / name)
            elif present != content:
                with self._replacing(name) as file:
                    file.write(content)
        return edited


@contextmanager
def output_folder(out: PathLike, force: bool) -> Iterator[Folder]:
    """Meanwhile this process alone may write it."""
    path = Path(out).expanduser()
    work, is_new = path / "train.partial", not path.exists()
    try:
        with locked(work, out):
            scratch = work / "scratch"
            shutil.rmtree(scratch, ignore_errors=True)  # A killed run's.
            scratch.mkdir()
            try:
                yield Folder(path, scratch, force)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    finally:
        if is_new:
            with suppress(OSError):
                path.rmdir()
