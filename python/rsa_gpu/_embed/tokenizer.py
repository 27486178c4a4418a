"""Cuts words into a network's pieces."""

from collections.abc import Sequence
from typing import Any

_AT_ONCE = 10_000


class Tokenizer:
    """Each word is cut by itself, as transformers cuts a sentence that is split into words. So no
    piece can be taken for a neighbour's, and a word is cut only once."""

    def __init__(self, loaded: Any) -> None:
        self._loaded = loaded
        self.unknown: int | None = loaded.unk_token_id
        self.special: set[int] = set(loaded.all_special_ids)

        # A byte-level tokenizer spells a word within a sentence with the space before it.
        both, first, second = self.of_items(["a the", "a", " the"])
        (bare,) = self.of_items(["the"])
        self._space = " " if first + bare != both == first + second else ""

        framed = loaded("a the", return_special_tokens_mask=True)
        ids, start = framed["input_ids"], framed["special_tokens_mask"].index(0)
        self.head: list[int] = ids[:start]  # Such as [CLS].
        self.tail: list[int] = ids[start + len(both) :]

    def of_items(self, texts: Sequence[str]) -> list[list[int]]:
        pieces = []
        for start in range(0, len(texts), _AT_ONCE):
            some = list(texts[start : start + _AT_ONCE])
            pieces += self._loaded(some, add_special_tokens=False, verbose=False)["input_ids"]
        return pieces

    def of_words(self, words: Sequence[str]) -> list[list[int]]:
        return self.of_items([self._space + word for word in words])
