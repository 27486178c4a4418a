"""Finds, before the first model is trained, what would stop a later one."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .._options import option
from .corpus import Corpus
from .designs import Design
from .predict import ngram_buckets
from .settings import Settings


def _gibibytes(size: int) -> str:
    return f"{size / 2**30:,.1f} GiB"


def _check_memory(design: Design, corpus: Corpus) -> None:
    words = len(corpus.words)
    ngrams = ngram_buckets(words) if design.family.name == "FastText" else 0
    needed = design.dimensions * (design.family.cell_bytes * words + 4 * ngrams)
    if needed > corpus.usable_memory:
        raise ValueError(
            f"{design.name} needs over {_gibibytes(needed)} of memory for {words:,} words, but "
            f"there are {_gibibytes(corpus.usable_memory)}\n"
            f"  give it fewer dimensions, or raise {option('min_count')}"
        )


def _check_disk(designs: list[Design], corpus: Corpus, out: Path) -> None:
    dimensions = sum(design.dimensions for design in designs if not design.family.is_sparse)
    needed, free = 4 * dimensions * len(corpus.words), shutil.disk_usage(out).free
    if needed > free:
        raise ValueError(
            f"the models need over {_gibibytes(needed)}, but the disk of {out} has "
            f"{_gibibytes(free)} free\n  make room, or name fewer {option('models')}"
        )


def _check_size(design: Design, found: int, unit: str, remedy: str) -> None:
    if found > (design.dimensions if design.family.is_factorised else 1):
        return
    fewer = f"give it fewer than {found} dimensions, or " if found > 2 else ""
    raise ValueError(f"the corpus has too few {unit} for {design.name}: {found}\n  {fewer}{remedy}")


def _check_contexts(design: Design, settings: Settings, corpus: Corpus) -> None:
    try:
        counts = corpus.counts(design, settings, "count")
    except ValueError as error:
        if design.is_syntactic:
            unparsed = option("models", "paper-unparsed")
            error.add_note(
                f"or leave out syntactic models such as {design.name}, as {unparsed} does"
            )
        raise
    if design.context == "synt":
        unit = f"contexts that occur {settings.min_context_count} times"
        remedy = f"lower {option('min_context_count')}"
    elif design.is_syntactic:
        unit, remedy = "contexts", f"lower {option('min_count')}"
    else:
        unit, remedy = "documents", f"part it otherwise, as by {option('documents', 'sentence')}"
    _check_size(design, int(np.count_nonzero(counts.sum(axis=0))), unit, remedy)


def check_feasible(wanted: Mapping[Design, Settings], corpus: Corpus, out: Path) -> None:
    unit = f"words that occur {corpus.reading['min_count']} times"
    for design in wanted:
        _check_size(design, len(corpus.words), unit, f"lower {option('min_count')}")
        _check_memory(design, corpus)
    _check_disk(list(wanted), corpus, out)
    # Only counting tells how many of the other contexts there are. Syntax fails soonest.
    for design in sorted(wanted, key=lambda design: design.context, reverse=True):
        if design.window is None:
            _check_contexts(design, wanted[design], corpus)
