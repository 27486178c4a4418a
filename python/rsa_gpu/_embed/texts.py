"""The words that are wanted, and the sentences in which the network is to read them."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._job import run, warn
from .._labelled import describe_result
from .._options import as_path, option
from .cautions import some_of
from .recipe import Recipe

Integers: TypeAlias = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True)
class Contexts:
    """As in src/formats/corpus/contexts.hpp. An item, or a word alone, is a sentence of a token."""

    words: list[str]
    occurrences: Integers
    spellings: list[str]
    tokens: Integers
    owners: Integers
    starts: Integers


def _listed(name: str, given: Any) -> list[str]:
    if isinstance(given, str | os.PathLike):
        return list(run(f"read_{name}", path=as_path(given)))
    if not isinstance(given, Iterable) or isinstance(given, set | frozenset):
        raise ValueError(f"{name} takes a path, or a list in the order of the rows")
    texts = list(given)
    if not texts:
        raise ValueError(f"{name} is empty")
    for text in texts:
        if not isinstance(text, str) or not text.strip():
            raise ValueError(f"{name} holds {text!r}, which is no text")
    return [text.strip() for text in map(str, texts)]


def _distinct(texts: list[str], unit: str) -> list[str]:
    for text in texts:
        if any(c in "\0\r\n" or "\ud800" <= c <= "\udfff" for c in text):
            raise ValueError(f"the {unit} {text!r} is not one line of UTF-8\n  mend or remove it")
    counts = Counter(texts)
    if repeated := [text for text, count in counts.items() if count > 1]:
        warn(f"{unit}s that are listed again, and get one row each: {some_of(repeated)}")
    return list(counts)


class Texts:
    """Reads and checks all that takes no time, and leaves the corpus to `contexts`."""

    def __init__(self, recipe: Recipe, keywords: Mapping[str, Any]) -> None:
        self._recipe = recipe
        self.lowercase = bool(keywords["lowercase"])
        self.min_count = int(keywords["min_count"] or 1)
        self.words_of_study = 0  # That its models share, with `words_from`.
        wanted = []
        if keywords["words_from"] is not None:
            owners: list[object] = []
            result = describe_result(keywords["words_from"], owners)
            study = run("result_words", borrowed=owners, result=result)
            wanted, self.lowercase = study["words"], self.lowercase or study["lowercase"]
            self.words_of_study = max(study["shared_words"], len(wanted))
        elif keywords[name := f"{recipe.unit}s"] is not None:
            wanted = _listed(name, keywords[name])
        self._wanted = _distinct(
            [w.lower() for w in wanted] if self.lowercase else wanted, recipe.unit
        )

        corpus = keywords["corpus"]
        self.files: list[str] = []
        if recipe.contexts:
            paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
            self.files = [str(path) for path in paths]
            self._corpus = {"files": list(map(as_path, self.files)), "format": keywords["format"]}
            run("check_corpus", **self._corpus)
        elif corpus is not None:
            warn(f"with {option('contexts', 0)} the words stand alone, and the corpus is not read")

    def contexts(self, quiet: bool) -> Contexts:
        recipe, words = self._recipe, self._wanted
        if not recipe.contexts:
            each = np.arange(len(words))
            return Contexts(words, np.ones_like(each), words, each, each, np.arange(len(words) + 1))
        drawn = run(
            "draw_contexts",
            quiet=quiet,
            words=words,
            contexts=recipe.contexts,
            length=recipe.length,
            seed=recipe.seed,
            lowercase=self.lowercase,
            min_count=self.min_count,
            **self._corpus,
        )
        if not drawn["words"]:
            raise ValueError(
                f"no word occurs {self.min_count} times\n  lower {option('min_count')}"
                if self.min_count > 1
                else "the corpus holds no words\n  check its files"
            )
        return Contexts(**drawn)
