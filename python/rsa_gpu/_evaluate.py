"""Scores models on benchmarks."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal

import pandas as pd

from ._job import run
from ._model import Models
from ._options import PathLike, as_bytes, as_path
from ._study import with_models


def _describe_tasks(tasks: object) -> list[list[bytes]]:
    if not isinstance(tasks, Mapping):
        raise ValueError("tasks takes a list's path, or a dict such as {'similarity': 'ws353.csv'}")
    return [
        [as_bytes(task), as_path(path)]
        for task, paths in tasks.items()
        for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]


def evaluate(
    models: Models | PathLike,
    tasks: Mapping[str, PathLike | Sequence[PathLike]] | PathLike,
    *,
    lists: PathLike | Sequence[PathLike] | None = None,
    out: PathLike | None = None,
    answers: PathLike | None = None,
    factors: PathLike | None = None,
    keep_case: bool | None = None,
    unknown: Literal["drop", "wrong"] | None = None,
    common_items: bool | None = None,
    max_words: int | Literal["all"] | None = None,
    allow_question_words: bool | None = None,
    seed: int | None = None,
    restarts: int | None = None,
    accept_row_count: bool | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    force: bool | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Scores models on benchmarks, as `rsa-gpu eval` does. Each keyword is that command's option.

    Args:
        models, lists: As for `study`.
        tasks: The path of a task list, or a dict from "similarity", "relatedness", "synonymy",
            "categorization" or "analogy" to the path of one dataset or of several.
        out: Also writes the scores as CSV, and beside them how they were made.
        answers: Writes the answer to each analogy to this CSV file.
        factors: A table of the models' properties, whose tests are written beside `out`.
        keep_case: Matches words only in the same case.
        unknown: Whether items with a word that a model lacks are dropped (the default) or wrong.
        common_items: Scores all models on just the items that every one covers.
        max_words: Uses only so many of each model's first words (300,000).
        allow_question_words: Lets a, b or c be the answer to a : b = c : ?
        seed, restarts: Of the clustering (0 and 10).

    Returns:
        The columns model, dataset, task, metric, score and coverage.

    >>> evaluate({"glove": "glove.txt"}, {"similarity": "SimLex-999.txt"})  # doctest: +SKIP
    """
    keywords = dict(locals())
    is_file = isinstance(tasks, str | os.PathLike)
    datasets = [] if is_file else _describe_tasks(keywords.pop("tasks"))
    owners: list[object] = []
    request = with_models(keywords, owners)
    return pd.DataFrame(run("evaluate", borrowed=owners, quiet=quiet, datasets=datasets, **request))
