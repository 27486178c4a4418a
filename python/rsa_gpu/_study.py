"""Compares models: on the rows as they stand, or on samples of their shared words."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import xarray as xr

from ._job import run
from ._labelled import as_one_sample, as_tree
from ._model import Model, Models, describe_models, loaded, named
from ._options import PathLike, as_path, spelled


def compare(
    models: Models,
    measures: str | Sequence[str] | None = None,
    *,
    neighbours: int | None = None,
    permutations: int | None = None,
    bootstrap: int | None = None,
    target: str | None = None,
    seed: int | None = None,
    per_word: bool | None = None,
    control: str | None = None,
    whole: bool | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    quiet: bool = False,
) -> xr.Dataset:
    """Compares matrices whose rows are matched by position, as one sample.

    Args:
        models: A dict from names to anything that `Model` takes, or to a `Model`. In a list they
            are named "model1", "model2"... All have equally many rows: 3 to 32,000, or more with
            `whole`. The other keywords are those of `study`.

    Returns:
        `spearman` and each further measure, by `model_a` and `model_b`.

    >>> import numpy as np
    >>> x = np.random.default_rng(0).standard_normal((100, 8))
    >>> found = compare({"x": x, "doubled": 2 * x}, measures=["cka"])
    >>> found.spearman.to_pandas()  # doctest: +NORMALIZE_WHITESPACE
    model_b    x  doubled
    model_a
    x        1.0      1.0
    doubled  1.0      1.0
    """
    keywords = dict(locals())
    held = {name: _in_memory(model) for name, model in named(models).items()}
    owners: list[object] = []
    request = with_models(keywords | {"models": held}, owners)
    return as_one_sample(run("compare", borrowed=owners, quiet=quiet, **request))


def _in_memory(model: Any) -> Any:
    if isinstance(model, str | os.PathLike):
        model = Model(model)
    return loaded(model) if isinstance(model, Model) else model


def study(
    models: Models | PathLike | None = None,
    buckets: str | Sequence[str] | Mapping[str, str] | None = None,
    *,
    lists: PathLike | Sequence[PathLike] | None = None,
    samples: int | None = None,
    sample_size: int | Literal["all"] | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    lowercase: bool | None = None,
    accept_row_count: bool | None = None,
    freq_bins: int | None = None,
    lexicon: PathLike | None = None,
    low_count: tuple[int, int] | str | None = None,
    samples_from: PathLike | Sequence[PathLike] | None = None,
    whole: bool | None = None,
    measures: str | Sequence[str] | None = None,
    neighbours: int | None = None,
    control: str | None = None,
    permutations: int | None = None,
    bootstrap: int | None = None,
    target: str | None = None,
    per_word: bool | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    shard: tuple[int, int] | str | None = None,
    force: bool | None = None,
    config: PathLike | None = None,
    dry_run: bool | None = None,
    timings: bool | None = None,
    quiet: bool = False,
) -> xr.DataTree:
    """Compares every pair of models on samples of the words that all have, as the command does.

    Each keyword is the command's option of that name. None leaves it to `config`, or to its
    default. The same inputs and seed give the command's numbers, bit for bit.

    Args:
        models: The path of a model list, or a dict from names to anything that `Model` takes, or
            to a `Model`. Without a lexicon, the first model's row order stands for frequency.
        buckets: The words to draw from: "all" (the default), "high-freq", "mid-freq", "low-freq",
            "paper", or your own, as {"rare-verbs": "pos:VERB,count:1-240"}.
        lists: Further model lists. Their models follow those of a list, and precede a dict's.
        samples: How many of each bucket.
        sample_size: Words in each (1000), or "all" for a bucket's words as one sample.
        seed: The same seed draws the same samples (0).
        out: Also writes the result, in HDF5. An interrupted call then resumes when made again.
        lowercase: Matches words whatever their case.
        accept_row_count: Reads a file whose header miscounts its rows.
        freq_bins: That many buckets, from the most frequent words to the rarest.
        lexicon: A table of words with their counts and parts of speech.
        low_count: The lowest and the highest count of "low-freq" (100, 500).
        samples_from: Earlier results, or files of samples, whose samples are used.
        whole: Draws no samples, but compares all pairs of a bucket's words, to within 1e-4.
        measures: Besides Spearman's rho, any of "pearson", "kendall", "rho_a", "cka", "knn",
            "linear_cka", "debiased_cka", "procrustes" and "svcca".
        neighbours: How many "knn" compares (10).
        control: A model's name, or "frequency", for a partial correlation.
        permutations: For Mantel's test, such as 999.
        bootstrap: Adds `spearman_se` from so many resamplings of the words, such as 1000.
        target: A group or a model to score the others against: see `summary`.
        per_word: Adds each word's own agreement.
        device: "auto" (the default), "cpu", "cuda", or cards such as "cuda:0,1".
        threads: Of the CPU (all cores).
        memory: A limit on working buffers, in bytes or as "8G" (half of the memory).
        shard: Computes only part (k, n), from 0, or "slurm". `open_result` joins the parts.
        force: Replaces `out`.
        config: A TOML file of the command's options.
        dry_run: Checks every input, prints the plan, and returns an empty tree.
        timings: Prints where the time went.
        quiet: Shows no progress.

    Returns:
        A child for each bucket, with the datasets of a result file: `spearman` by `sample`,
        `model_a` and `model_b`, its `spearman_mean` and `spearman_sd`, the `words`, and so on.

    >>> import numpy as np
    >>> x = np.random.default_rng(0).standard_normal((500, 16))
    >>> found = study({"whole": x, "half": x[:, :8]}, samples=5, sample_size=100)
    >>> dict(found["all"].spearman.sizes)
    {'sample': 5, 'model_a': 2, 'model_b': 2}
    """
    keywords = dict(locals())
    owners: list[object] = []
    request = with_models(keywords, owners)
    found = run("study", borrowed=owners, quiet=quiet, prints_notes=bool(dry_run), **request)
    return as_tree(found) if found else xr.DataTree()


def with_models(keywords: dict[str, Any], owners: list[object]) -> dict[str, Any]:
    """The request of a task whose "models" are a list's path or the models, beside any "lists"."""
    models, further = keywords.pop("models"), spelled(lists=keywords.pop("lists", None))
    lists = further.get("lists", [])
    if isinstance(models, str | os.PathLike):
        lists, models = [as_path(models), *lists], None
    options = ({"models": lists} if lists else {}) | spelled(**keywords)
    return {"models": [] if models is None else describe_models(models, owners), "options": options}


def open_result(path: PathLike | Sequence[PathLike]) -> xr.DataTree:
    """Reads and checks a result file, or joins the files of all a study's shards.

    >>> open_result("rsa.h5")["low-freq"].spearman_mean.to_pandas()  # doctest: +SKIP
    """
    if isinstance(path, str | os.PathLike):
        return as_tree(run("open_result", result={"path": as_path(path)}))
    return as_tree(run("merge", paths=[as_path(shard) for shard in path]))


def release_memory() -> None:
    """Frees the GPU memory, at most 1 GiB of each card, that is kept to speed up the next call.

    >>> release_memory()
    """
    run("release_memory")
