"""rsa_gpu.embed"""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .._extras import needs_extra
from .._labelled import Result
from .._library import __version__
from .._model import Model
from .._options import PathLike
from .cautions import warn_of_dominant_dimensions
from .folder import FORMAT, Folder, list_lines
from .layers import summed_states
from .passages import Passages
from .recipe import Recipe, group_name, recipe_of
from .texts import Texts

_log = logging.getLogger("rsa_gpu")


class Layers(dict[str, Model]):
    """Models by name, from the input to the output. `record` has what embed.json does."""

    record: dict[str, Any]


def embed(
    model: PathLike,
    corpus: PathLike | Sequence[PathLike] | None = None,
    *,
    format: str | None = None,
    words: PathLike | Iterable[str] | None = None,
    words_from: Result | None = None,
    min_count: int | None = None,
    lowercase: bool | None = None,
    items: PathLike | Iterable[str] | None = None,
    layers: str | int | Iterable[str | int] | None = None,
    contexts: int | None = None,
    length: tuple[int, int] | str | None = None,
    seed: int | None = None,
    pooling: Literal["sum", "mean", "first", "last"] | None = None,
    revision: str | None = None,
    trust_remote_code: bool = False,
    dtype: Literal["float32", "bfloat16", "float16"] | None = None,
    device: str | None = None,
    threads: int | None = None,
    batch: int | None = None,
    out: PathLike | None = None,
    name: str | None = None,
    center: Literal["mean", "zscore"] | None = None,
    force: bool = False,
    quiet: bool = False,
) -> Layers:
    """Makes a model of each layer of a transformer. It needs the extra `embed`.

    By default a word's vector is that of Lenci et al. (2022): the sum of its pieces' hidden states,
    averaged over sentences of a corpus. A word that cannot have one is left out, with a warning.

    Args:
        model: Its name on the Hugging Face hub, or its folder.
        corpus: Files of any format that the command `lexicon` reads.
        format: Of those files, if their content leaves a doubt.
        words: A list, or a file with one a line. By default all that the corpus has.
        words_from: A result, or its path, whose samples' words are wanted.
        min_count: Of all the corpus's words, leaves out rarer ones.
        lowercase: Finds words whatever their case. The network reads them as they are written.
        items: In place of words, sentences or stimuli to embed whole: a list, or a file of lines.
        layers: Numbers from 0, the input; "F4" or "L4" for the sum of the first or last four; "L"
            for the last; or "all" ("F4,L4,L").
        contexts: The most sentences of a word (10). With 0, each word stands alone.
        length: The fewest and the most tokens of a sentence (4, 21).
        seed: The same seed draws the same sentences (0).
        pooling: Of a word's pieces ("sum"), or an item's ("mean").
        revision: A branch, tag or commit on the hub.
        trust_remote_code: Runs the Python code that a model comes with.
        dtype: Of the network's arithmetic ("float32"). The vectors are float32 in any case.
        device: "auto" (the default), "cpu", "cuda", or a card such as "cuda:1".
        threads: Of the CPU (PyTorch's choice).
        batch: Pieces that the network takes at once (1024; on a GPU, 8192).
        out: Also writes that folder. An interrupted call then resumes when made again.
        name: Of the models' group. By default the last part of `out`, or else of `model`.
        center: That field of each model. The vectors stay as they are.
        force: Replaces the vectors of another run in `out`.
        quiet: Shows no progress.

    Returns:
        A dict from "NAME.LAYER" to `Model`, for `study`, `compare` or `evaluate`. Its attribute
        `record` has the model's revision, the recipe, and each word's number of contexts.

    >>> bert = embed("google-bert/bert-base-uncased", "wiki.txt", words_from=tree)  # doctest: +SKIP
    >>> study(static | bert, samples_from="rsa.h5")  # doctest: +SKIP
    """
    keywords = dict(locals())
    recipe, group = recipe_of(keywords), group_name(keywords)
    texts = Texts(recipe, keywords)
    with nullcontext() if out is None else Folder(out, force) as folder:
        if folder:
            folder.check_recipe(asdict(recipe))
        vectors, record = _vectors(recipe, texts, folder, keywords)

        names = {layer: f"{group}.{layer}" for layer in vectors}
        # The layers must not cost a study any of its words, whether those were drawn or not.
        is_partial = len(record["contexts"]) < texts.words_of_study
        fields = {"group": group, "center": center, "partial": "yes" if is_partial else None}
        record["list"] = list_lines(names, {key: value for key, value in fields.items() if value})
        if folder and (force or not folder.stored or folder.stored["list"] != record["list"]):
            folder.write(vectors, record)

    if center != "zscore":
        warn_of_dominant_dimensions(vectors)
    models = Layers(
        (
            names[layer],
            Model(rows, record["contexts"], center=center, group=group, partial=is_partial),
        )
        for layer, rows in vectors.items()
    )
    models.record = record
    return models


def _vectors(
    recipe: Recipe, texts: Texts, folder: Folder | None, keywords: Mapping[str, Any]
) -> tuple[dict[str, NDArray[np.float32]], dict[str, Any]]:
    """By layer, and how they were made."""
    with needs_extra("embed"):  # These take seconds to import, so the quick checks come first.
        from .._torch import using_threads
        from .averaging import Averaging
        from .network import Network

    with using_threads(keywords["threads"]):
        network = Network(keywords, recipe.dtype)
        layers = summed_states(recipe.layers, len(network.widths) - 1)
        network.widths_of(layers)
        contexts = texts.contexts(keywords["quiet"])
        passages = Passages(contexts, network.tokenizer, network.frame, recipe)
        made_of = network.facts["weights_sha256"], recipe.dtype, layers, passages.digest()
        fingerprint = hashlib.sha256(repr(made_of).encode()).hexdigest()
        if folder:
            folder.fingerprint = fingerprint
            if folder.stored and (finished := folder.finished()):
                _log.info("These vectors have been made before")
                return finished, folder.stored | {"left_out": passages.left_out}
        averaging = Averaging(network, passages, layers, folder)
        vectors = averaging.run(keywords["batch"], keywords["quiet"])

    return vectors, {
        "format": FORMAT,
        "rsa_gpu": __version__,
        **network.facts,
        "causal": network.frame.is_causal,
        "recipe": asdict(recipe),
        "layers": layers,
        "corpus": texts.files,
        "lowercase": texts.lowercase,
        "min_count": texts.min_count,
        "sentences": len(passages.lengths),
        "fingerprint": fingerprint,
        "left_out": passages.left_out,
        "contexts": dict(zip(passages.words, passages.contexts.tolist(), strict=True)),
    }
