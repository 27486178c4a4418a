"""The corpus as the engine reads it: its words, its counts and its tokens."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scipy.sparse import csr_array

from .._count import Tokens, count, read_tokens
from .._job import run
from .._options import as_path
from .._progress import Progress
from .designs import Design
from .settings import FREQUENT_RATIO, MIN_COUNT, Settings

# The paper's first.
SAMPLE_SIZES = (1000, 500, 200, 100)


def corpus_files(keywords: Mapping[str, Any]) -> list[Path]:
    given = keywords["corpus"]
    names = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not names:
        raise ValueError("no corpus is given\n  name its files")
    run("check_corpus", files=list(map(as_path, names)), format=keywords["format"])
    files = [Path(name).expanduser() for name in names]
    for file in files:
        if str(file) == "-" or not file.is_file():
            raise ValueError(
                f"{file}: the corpus is read many times, so it cannot be a pipe\n"
                "  save it to a file, which may be compressed"
            )
    return files


def _described(files: list[Path], quiet: bool) -> list[dict[str, str]]:
    described, done, total = [], 0, sum(file.stat().st_size for file in files)
    with Progress(quiet) as progress:
        for file in files:
            digest = hashlib.sha256()
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
                    done += len(block)
                    progress.show("hashing the corpus (MiB)", done >> 20, total >> 20)
            described.append({"path": str(file), "sha256": digest.hexdigest()})
    return described


class Corpus:
    """Keeps its temporary files, and the lexicon, in `scratch`."""

    def __init__(self, files: list[Path], keywords: Mapping[str, Any], scratch: Path) -> None:
        self._files, self._scratch = files, scratch
        self._stamps = self._current_stamps()
        least = int(keywords["min_count"] or MIN_COUNT)
        self.reading = {
            "min_count": least,
            "lowercase": bool(keywords["lowercase"]),
            "format": keywords["format"],
        }
        self._engine = {name: keywords[name] for name in ("threads", "memory", "quiet")}
        self.lexicon = scratch / "lexicon.tsv"
        self.low_count = least, FREQUENT_RATIO * least
        survey = run(
            "survey_corpus",
            quiet=keywords["quiet"],
            files=list(map(as_path, files)),
            out=as_path(self.lexicon),
            low_count=self.low_count,
            sample_sizes=SAMPLE_SIZES,
            **self.reading,
        )
        self.words: list[str] = survey["words"]
        self.size: int = survey["tokens"]  # Of those words.
        self.pools = dict(zip(SAMPLE_SIZES, map(dict, survey["pools"]), strict=True))
        self.usable_memory: int = survey["memory"]
        self.files = _described(files, keywords["quiet"])
        # Neighbours in the paper's table share these, so the last of each is kept.
        self._counts: tuple[object, csr_array] | None = None
        self._tokens: tuple[object, Tokens] | None = None

    def _current_stamps(self) -> list[tuple[int, int]]:
        return [(status.st_size, status.st_mtime_ns) for status in map(os.stat, self._files)]

    def _read(self, reader: Any, *arguments: object, **asked: object) -> Any:
        found = reader(self._files, *arguments, **asked, **self.reading, **self._engine)
        if self._current_stamps() != self._stamps or found.words != self.words:
            raise RuntimeError("the corpus has changed during the run\n  start it again")
        return found

    def counts(self, design: Design, settings: Settings, weight: str) -> csr_array:
        asked = {
            "context": design.counted_context,
            "weight": weight,
            "max_contexts": design.dimensions if design.family.is_sparse else None,
            "subsample": settings.subsample or None,
            "seed": settings.seed if settings.subsample else None,
            "min_context_count": settings.min_context_count,
            "documents": settings.documents,
            "dependency_columns": settings.dependency_columns,
            "enhanced": settings.enhanced or None,
        }
        if self._counts is None or self._counts[0] != asked:
            self._counts = None  # Frees it first.
            self._counts = asked, self._read(count, **asked).matrix
        return self._counts[1]

    def tokens(self, subsample: float, seed: int) -> Tokens:
        asked = {"subsample": subsample, "seed": seed} if subsample else {}
        self._counts = None
        if self._tokens is None or self._tokens[0] != asked:
            self._tokens, folder = None, self._scratch / "tokens"
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            self._tokens = asked, self._read(read_tokens, folder, **asked)
        return self._tokens[1]
