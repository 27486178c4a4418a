"""Cuts texts into words, and numbers them."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain

_LINE_BREAK = re.compile(r"<br\s*/?>")  # As in the IMDB reviews.
_APART, _JOINED = re.compile(r"\s[.,!?](?!\S)"), re.compile(r"\w[.,!?](?!\S)")


def looks_tokenized(texts: Iterable[str]) -> bool:
    """Whether stops and commas stand apart at least as often as they end a word."""
    return sum(len(_APART.findall(text)) - len(_JOINED.findall(text)) for text in texts) >= 0


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] == "P"


def _with_punctuation_apart(chunk: str) -> list[str]:
    inner = [at for at, character in enumerate(chunk) if not _is_punctuation(character)]
    if not inner:
        return [chunk]
    first, end = inner[0], inner[-1] + 1
    return [*chunk[:first], chunk[first:end], *chunk[end:]]


class Vocabulary:
    """Numbers words from 1, as they come. 0 is no word."""

    def __init__(self, is_tokenized: bool) -> None:
        self.numbers: dict[str, int] = {}
        self._is_tokenized = is_tokenized
        self._chunks: dict[str, list[int]] = {}

    def number(self, word: str) -> int:
        return self.numbers.setdefault(word, len(self.numbers) + 1)

    def cut(self, text: str, most: int | None = None) -> list[int]:
        if not self._is_tokenized:
            text = _LINE_BREAK.sub(" ", text)
        return list(chain.from_iterable(map(self._words_of, text.split()[:most])))[:most]

    def _words_of(self, chunk: str) -> list[int]:
        if chunk not in self._chunks:
            words = [chunk] if self._is_tokenized else _with_punctuation_apart(chunk)
            self._chunks[chunk] = list(map(self.number, words))
        return self._chunks[chunk]
