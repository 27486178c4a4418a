"""rsa_gpu.extrinsic"""

import json
import logging
import math
import os
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import pandas as pd

from .._extras import needs_extra
from .._library import __version__
from .._model import Models
from .._options import PathLike, option
from .dataset import Dataset, read_dataset
from .task_list import read_sources

_COLUMNS = ["model", "dataset", "task", "metric", "score", "coverage", "baseline"]
_RANGES = {"seed": (0, 2**32 - 1), "epochs": (1, 100_000), "threads": (1, 4096)}
_DEFAULT_THREADS = 8  # At most, since each holds a model's vectors.
_log = logging.getLogger("rsa_gpu")


def extrinsic(
    models: Models | PathLike,
    tasks: Sequence[Sequence[PathLike]] | PathLike,
    *,
    lists: PathLike | Sequence[PathLike] | None = None,
    out: PathLike | None = None,
    seed: int | None = None,
    epochs: int | None = None,
    keep_case: bool = False,
    keep_scale: bool = False,
    accept_row_count: bool = False,
    device: str | None = None,
    threads: int | None = None,
    force: bool = False,
    quiet: bool = False,
) -> pd.DataFrame:
    """Scores models by classifiers on their frozen vectors. It needs the extra `extrinsic`.

    Args:
        models, lists: As for `study`.
        tasks: The path of a task list, or its lines as tuples: a task, the training set, the test
            set, and any fields such as "column=ner". The tasks are "tagging", "subjectivity",
            "sentiment", "document", "relation" and "inference".
        out: Also writes the scores as CSV, and beside them how they were made. An interrupted
            call then resumes when made again.
        seed: Of the held-out examples, the first weights, and the order of training (0).
        epochs: The most of any network (the paper's for each task).
        keep_case: Matches words only in the same case.
        keep_scale: Takes the vectors as they are, as the paper does. By default one factor for
            each model gives them the same mean length.
        accept_row_count: Reads the rows that a file has, where its header names another number.
        device: Of the networks: "auto" (the default), "cpu", "cuda", or a card such as "cuda:1".
        threads: How many classifiers are trained at once (one a core, up to 8).
        force: Replaces `out`.
        quiet: Shows no progress.

    Returns:
        The columns of `evaluate`, and `baseline`: the score of the commonest label.

    >>> extrinsic("list.txt", [("sentiment", "train.tsv", "test.tsv")])  # doctest: +SKIP
    """
    keywords = _checked(dict(locals()))
    sources = read_sources(tasks)
    with needs_extra("extrinsic"):  # These take seconds to import, so the list comes first.
        from .scoring import Scorer, baseline_of
    _log.info("Reading %s", ", ".join(source.name for source in sources))
    datasets = [read_dataset(source, keywords["seed"], quiet) for source in sources]
    scorer = Scorer(datasets, keywords)
    facts = {x.source.name: _facts_of(x) | {"baseline": baseline_of(x)} for x in datasets}
    for dataset in facts.values():
        _log.info(
            "%(name)s: %(labels)d labels; %(fitted)d items to fit, %(held_out)d held out, "
            "%(tested)d to test",
            dataset,
        )
    try:
        scores = scorer.run()
        rows = [[(facts[x["dataset"]] | x)[column] for column in _COLUMNS] for x in scores]
        if out is not None:
            record = _record(keywords, str(scorer.device), scorer.models.described, facts, scores)
            scorer.models.write(_COLUMNS, rows, record)
    except BaseException as cause:
        if scorer.journal.entries:
            cause.add_note(f"{scorer.journal.path} keeps the finished scores: run the same again")
        raise
    scorer.journal.remove()
    return pd.DataFrame(rows, columns=_COLUMNS)


def _checked(keywords: dict[str, Any]) -> dict[str, Any]:
    """With the defaults filled in."""
    for name, (low, high) in _RANGES.items():
        if (value := keywords[name]) is None:
            continue
        if not isinstance(value, Integral) or not low <= int(value) <= high:
            raise ValueError(
                f"{option(name)} cannot be {value!r}\n  give a whole number from {low} to {high}"
            )
        keywords[name] = int(value)
    cores = min(len(os.sched_getaffinity(0)), _DEFAULT_THREADS)
    return keywords | {
        "seed": keywords["seed"] or 0,
        "threads": keywords["threads"] or cores,
        "device": str(keywords["device"] or "auto"),
    }


def _facts_of(dataset: Dataset) -> dict[str, Any]:
    source, problem = dataset.source, dataset.problem
    given = {key: value for key, value in vars(source).items() if value is not None}
    return given | {
        "task": source.task.name,
        "metric": source.task.metric,
        "tokenized": dataset.is_tokenized,
        "labels": int(problem.labels.max()) + 1,
        "fitted": len(problem.fitted),
        "held_out": len(problem.held_out),
        "tested": len(problem.tested),
    }


def _record(
    keywords: Mapping[str, Any],
    device: str,
    models: Sequence[Mapping[str, Any]],
    datasets: Mapping[str, Any],
    scores: Sequence[Mapping[str, Any]],
) -> str:
    record = {
        "program": f"rsa-gpu {__version__}",
        "device": device,
        "options": {key: keywords[key] for key in ("seed", "epochs", "keep_case", "keep_scale")},
        "models": [
            {"name": x["name"], "path": x["path"], "fingerprint": f"{x['fingerprint']:016x}"}
            for x in models
        ],
        "datasets": list(datasets.values()),
        "scores": [{**x, "score": None} if math.isnan(x["score"]) else x for x in scores],
    }
    return json.dumps(record, indent=2, default=str) + "\n"
