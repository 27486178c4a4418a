"""rsa_gpu.train"""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal

from .._extras import needs_extra
from .._job import warn
from .._options import PathLike, option
from .._progress import Progress
from .corpus import Corpus, corpus_files
from .designs import Design, designs_named
from .folder import Folder, output_folder
from .settings import Settings, check_keywords, settings_of
from .training import Training

_LONG_FOR_ONE_WORKER = 20_000_000  # Tokens.
_log = logging.getLogger("rsa_gpu")


def train(
    corpus: PathLike | Sequence[PathLike],
    out: PathLike,
    *,
    models: str | Iterable[str] = "paper",
    min_count: int | None = None,
    lowercase: bool | None = None,
    format: str | None = None,
    documents: Literal["marked", "sentence", "paragraph", "file"] | None = None,
    dependency_columns: tuple[int, int] | str | None = None,
    enhanced: bool | None = None,
    subsample: float | None = None,
    min_context_count: int | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    force: bool = False,
    quiet: bool = False,
) -> dict[str, Path]:
    """Trains the static models of Lenci et al. (2022) on a corpus. It needs the extra `train`.

    Models that `out` already has are skipped, so an interrupted call goes on when made again.

    Args:
        corpus: Files of any format that the command `lexicon` reads.
        out: The folder for the models, list.txt, factors.csv, lexicon.tsv and study.toml.
        models: Names such as "PPMI.w2", "SVD.synt.300" or "LSA.50"; "paper" for all 44,
            "paper-unparsed" for the 34 that need no parse, or "paper-rsa" for the 24 of its RSA.
        min_count: Leaves out rarer words (100).
        lowercase: Lower-cases the words, as the paper did.
        format, documents, dependency_columns, enhanced: How the corpus is read, as in `count`.
        subsample: Thins out words above this share of the corpus; 0 keeps all. By default 1e-5, or
            100 tokens' share if that is more.
        min_context_count: Leaves out rarer typed contexts (5 * min_count + 1).
        epochs: Passes of LDA and the predict models (5), and of GloVe (25).
        seed: The same seed gives the same models (0).
        workers: Threads that train one model (1). More are faster, but no run can be repeated.
        threads, memory: For counting, as in `count`.
        force: Replaces models of other settings. Of another vocabulary, it deletes all.
        quiet: Shows no progress.

    Returns:
        The file of each of `models` by name, for `study`, `evaluate` or `load`.

    >>> files = train("wiki.conllu", "out", models=["SVD.w2.300", "SGNS.w2.300"])  # doctest: +SKIP
    >>> study(files, config="out/study.toml")  # doctest: +SKIP
    """
    keywords = dict(locals())
    check_keywords(keywords)
    designs, files = designs_named(models), corpus_files(keywords)
    with output_folder(out, force) as folder, _each_note_once():
        with needs_extra("train"):
            from . import trainers  # noqa: F401
        source = Corpus(files, keywords, folder.scratch)
        wanted = {design: settings_of(design, keywords, source.size) for design in designs}
        left = {design: wanted[design] for design in folder.unfinished(wanted, source)}
        if len(left) < len(wanted):
            _log.info("Already trained: %d of %d", len(wanted) - len(left), len(wanted))
        try:
            _train_each(left, source, folder, keywords)
        except KeyboardInterrupt as stop:
            stop.add_note("finished models are kept: start it again to train the rest")
            raise
        for file in folder.list_models(source):
            warn(f"{file} was edited, so it stays as it is\n  to bring it up to date, remove it")
    return {design.name: folder.path / design.file for design in designs}


@contextmanager
def _each_note_once() -> Iterator[None]:
    """Every reading of the corpus says the same of its files."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        is_old = record.getMessage() in said
        said.add(record.getMessage())
        return not is_old

    _log.addFilter(is_new)
    try:
        yield
    finally:
        _log.removeFilter(is_new)


def _train_each(
    left: Mapping[Design, Settings], corpus: Corpus, folder: Folder, keywords: Mapping[str, Any]
) -> None:
    from .feasibility import check_feasible
    from .trainers import trained

    check_feasible(left, corpus, folder.path)
    workers = int(keywords["workers"] or 1)
    if left and keywords["workers"] is None and corpus.size > _LONG_FOR_ONE_WORKER:
        _log.info("One thread trains, so that runs repeat; %s is faster", option("workers", "N"))
    for number, (design, settings) in enumerate(left.items(), 1):
        _log.info("Training %s (%d of %d)", design.name, number, len(left))
        with Progress(keywords["quiet"]) as progress:
            show = partial(progress.show, design.name)
            rows, made = trained(Training(corpus, design, settings, workers, show))
        folder.add(design, rows, corpus, made)
        del rows  # Makes room for the next.
        folder.list_models(corpus)
