"""Lays the sentences out as batches of pieces, and says which pieces make which word."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from .._job import warn
from .cautions import some_of, tell_left_out, warn_of_twins
from .recipe import Recipe
from .texts import Contexts, Integers
from .tokenizer import Tokenizer


@dataclass(frozen=True)
class Frame:
    """How a network takes a sentence."""

    head: list[int]
    tail: list[int]
    is_causal: bool
    longest: int  # In pieces, with the head and the tail.


@dataclass(frozen=True)
class Batch:
    """Word `words[i]` is the weighted sum of the pieces at `places[bags[i] : bags[i + 1]]`."""

    ids: Integers  # [sentence, piece]. Places count through it row by row.
    words: Integers
    bags: Integers
    places: Integers
    weights: NDArray[np.float32]


def _firsts(sizes: Integers) -> Integers:
    return np.cumsum(sizes) - sizes


def _ranges(starts: Integers, sizes: Integers) -> Integers:
    """range(start, start + size) for each, joined."""
    return np.repeat(starts - _firsts(sizes), sizes) + np.arange(sizes.sum())


def _cut_words(
    contexts: Contexts, tokenizer: Tokenizer, frame: Frame
) -> tuple[list[list[int]], list[bool], Frame]:
    """Each spelling's pieces, whether they can be pooled, and what is yet to go around them."""
    pieces = tokenizer.of_words(contexts.spellings)
    return pieces, [bool(ids) and tokenizer.special.isdisjoint(ids) for ids in pieces], frame


def _cut_items(
    contexts: Contexts, tokenizer: Tokenizer, frame: Frame
) -> tuple[list[list[int]], list[bool], Frame]:
    """An item's pieces include [CLS] and the like, but never a causal model's first."""
    bare = tokenizer.of_items(contexts.spellings)
    known = [any(id != tokenizer.unknown for id in ids) for ids in bare]
    doubtful = []
    for item, ids, is_known in zip(contexts.spellings, bare, known, strict=True):
        if (size := len(frame.head + ids + frame.tail)) > frame.longest:
            raise ValueError(
                f"the item {item[:40]!r}... has {size} pieces, but the model takes {frame.longest}"
                "\n  shorten or split it"
            )
        if is_known and tokenizer.unknown in ids:
            doubtful.append(item)
    if doubtful:
        warn(f"items with a part that is unknown to the tokenizer: {some_of(doubtful)}")
    outside, inside = (frame.head, []) if frame.is_causal else ([], frame.head)
    pieces = [inside + ids + frame.tail for ids in bare]
    return pieces, known, Frame(outside, [], frame.is_causal, frame.longest)


class Passages:
    """The sentences that some word needs, longest first: too large a batch shows at once."""

    def __init__(
        self, contexts: Contexts, tokenizer: Tokenizer, frame: Frame, recipe: Recipe
    ) -> None:
        cut = _cut_items if recipe.unit == "item" else _cut_words
        pieces, known, self._frame = cut(contexts, tokenizer, frame)
        self._pooling = recipe.pooling
        self._pieces = np.fromiter(chain.from_iterable(pieces), np.int64)
        self._piece_counts = np.fromiter(map(len, pieces), np.int64)
        self._piece_starts = _firsts(self._piece_counts)
        self._tokens = contexts.tokens

        owned = np.flatnonzero(contexts.owners >= 0)
        is_known = np.array(known, bool)[contexts.tokens[owned]]
        unknown = contexts.owners[owned[~is_known]]
        owned = self._lay_out(contexts.starts, owned[is_known])
        self._share_out(contexts, owned)

        reasons = np.where(contexts.occurrences > 0, "length", "absent").astype(object)
        reasons[unknown] = "unknown"
        reasons[contexts.owners[owned]] = ""
        self.left_out = {
            reason: [contexts.words[word] for word in np.flatnonzero(reasons == reason)]
            for reason in ("absent", "length", "unknown")
        }
        tell_left_out(self.left_out, len(self.words), recipe.unit)
        spelled = np.unique(contexts.owners[owned], return_index=True)[1]
        warn_of_twins(self.words, [pieces[i] for i in contexts.tokens[owned[spelled]]], recipe.unit)

    def _lay_out(self, starts: Integers, owned: Integers) -> Integers:
        """Orders the sentences of the `owned` tokens. Gives those that the network reaches."""
        frame = self._frame
        before = np.append(0, np.cumsum(self._piece_counts[self._tokens]))  # Pieces, by token.
        sentences = np.searchsorted(starts, owned, side="right") - 1
        # A causal model's state owes nothing to what follows.
        ends = owned + 1 if frame.is_causal else starts[sentences + 1]
        lengths = before[ends] - before[starts[sentences]] + len(frame.head + frame.tail)
        fits = lengths <= frame.longest
        if not fits.all():
            warn(
                f"sentences of more than the model's {frame.longest} pieces, left out: "
                f"{len(np.unique(sentences[~fits]))}"
            )
        sentences, ends, lengths = sentences[fits], ends[fits], lengths[fits]
        last = np.flatnonzero(np.diff(sentences, append=-1))  # Each sentence's last owned token.
        last = last[np.argsort(-lengths[last], kind="stable")]
        self._starts = starts[sentences[last]]
        self._sizes = ends[last] - self._starts
        self.lengths: Integers = lengths[last]
        return owned.compress(fits)

    def _share_out(self, contexts: Contexts, owned: Integers) -> None:
        """A word's tokens in one sentence share a weight of 1."""
        kept, rows = np.unique(contexts.owners[owned], return_inverse=True)
        self.words = [contexts.words[word] for word in kept]
        uses = np.searchsorted(contexts.starts, owned, side="right") * len(kept) + rows
        _, firsts, use, repeats = np.unique(uses, True, True, True)
        self.contexts: Integers = np.bincount(rows[firsts], minlength=len(kept))
        self._rows = np.full(len(self._tokens), -1, np.int32)
        self._rows[owned] = rows
        self._shares = np.zeros(len(self._tokens), np.float32)
        self._shares[owned] = 1 / repeats[use]

    def digest(self) -> str:
        """Equal if the batches are."""
        digest = hashlib.sha256(repr((self.words, self._frame, self._pooling)).encode())
        layout = self._tokens, self._rows, self._starts, self._sizes
        for array in self._pieces, self._piece_counts, *layout:
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def batches(self, done: int, pieces: int) -> Iterator[Batch]:
        """Of the sentences from `done` on. Those of a batch are equally long, so none is padded."""
        rising = -self.lengths
        while done < len(rising):
            equal = int(np.searchsorted(rising, rising[done], side="right"))
            end = min(equal, done + max(1, pieces // int(self.lengths[done])))
            yield self._batch(slice(done, end))
            done = end

    def _batch(self, sentences: slice) -> Batch:
        head, tail, sizes = self._frame.head, self._frame.tail, self._sizes[sentences]
        tokens = _ranges(self._starts[sentences], sizes)
        spellings = self._tokens[tokens]
        counts = self._piece_counts[spellings]
        body = self._pieces[_ranges(self._piece_starts[spellings], counts)].reshape(len(sizes), -1)
        head_ids, tail_ids = (np.tile(np.array(x, np.int64), (len(sizes), 1)) for x in (head, tail))
        lines = np.repeat(np.arange(len(sizes)), sizes)
        places = _firsts(counts) + len(head) + lines * len(head + tail)

        rows = self._rows[tokens]
        owned = np.argsort(rows, kind="stable")[np.count_nonzero(rows < 0) :]
        places, counts, weights = places[owned], counts[owned], self._shares[tokens[owned]]
        if self._pooling == "mean":
            weights = (weights / counts).astype(np.float32)
        if self._pooling == "last":
            places = places + counts - 1
        if self._pooling in ("first", "last"):
            counts = np.ones_like(counts)
        words, bags = np.unique(np.repeat(rows[owned], counts), return_index=True)
        ids = np.hstack([head_ids, body, tail_ids])
        return Batch(ids, words, bags, _ranges(places, counts), np.repeat(weights, counts))
