"""A dataset as numbers, parted into what is fitted, held out and tested."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._job import warn
from .example import Example
from .files import File, quoted, whole_number
from .labelled import read_classes, read_labelled
from .tagged import read_tagged
from .task_list import Source
from .tasks import RELATION, TAGGING, Task
from .words import Vocabulary, looks_tokenized

Integers: TypeAlias = NDArray[np.signedinteger[Any]]

RADIUS = 2  # Of the window around a word that is to be tagged.
_HELD_OUT = 0.1
_FEWEST_EXAMPLES = 10


@dataclass(frozen=True)
class Texts:
    """Text i is words[starts[i]:starts[i + 1]]."""

    words: Integers
    starts: Integers

    @classmethod
    def of(cls, texts: Sequence[list[int]]) -> Self:
        words = np.fromiter(chain.from_iterable(texts), np.int32)
        return cls(words, np.cumsum([0, *map(len, texts)]))

    def lengths(self, items: Integers) -> Integers:
        return np.asarray(self.starts[items + 1] - self.starts[items])

    def padded(self, items: Integers) -> Integers:
        """[item, place], with 0 past each text's end."""
        lengths = self.lengths(items)
        places = np.arange(lengths.max())
        words = self.words.take(self.starts[items, None] + places, mode="clip")
        return np.where(places < lengths[:, None], words, 0)


@dataclass(frozen=True)
class Problem:
    """All that a classifier may know, so not the test's labels. An item is an example, or in
    tagging a word's window. Those to fit come first, then the held-out ones, then the test's."""

    task: Task
    texts: list[Texts]
    nominals: Integers  # Of relations: [item, nominal, first and last place].
    labels: Integers  # Of the items before the test's, from 0.
    held_out_start: int

    @property
    def fitted(self) -> Integers:
        return np.arange(self.held_out_start)

    @property
    def held_out(self) -> Integers:
        return np.arange(self.held_out_start, len(self.labels))

    @property
    def tested(self) -> Integers:
        return np.arange(len(self.labels), len(self.texts[0].starts) - 1)

    def word_counts(self, first: int, end: int, words: int) -> Integers:
        """How often those items have each of so many words, without 0."""
        parts = [texts.words[texts.starts[first] : texts.starts[end]] for texts in self.texts]
        if self.task == TAGGING:
            parts = [parts[0][RADIUS :: 2 * RADIUS + 1]]
        return np.bincount(np.concatenate(parts), minlength=words + 1)[1:]


@dataclass(frozen=True)
class Dataset:
    source: Source
    words: list[str]  # From number 1.
    problem: Problem
    answers: Integers  # The test's labels; -1 for one that training lacks.
    is_tokenized: bool


@cache
def _plain_label(label: str) -> str:
    """One spelling of "Positive" and "positive", and of "1" and a spreadsheet's "1.0"."""
    plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    number = whole_number(plain.replace("\N{MINUS SIGN}", "-"))
    return plain if number is None else str(number)


def _read(path: Path, source: Source, quiet: bool) -> list[Example]:
    file = File(path, source.task.layout)
    if source.task == TAGGING:
        examples = read_tagged(file, source)
    else:
        found = read_classes(file, source, quiet) if path.is_dir() else read_labelled(file, source)
        examples = [x._replace(labels=[_plain_label(x.labels[0])]) for x in found]
    if not examples:
        raise file.error(0, "it holds no example")
    return examples


def _drawn(
    examples: list[Example], share: float, rng: np.random.RandomState
) -> tuple[list[Example], list[Example]]:
    """The rest, and that share."""
    is_drawn = rng.permutation(len(examples)) < max(1, round(share * len(examples)))
    marked = list(zip(examples, is_drawn.tolist(), strict=True))
    return [x for x, drawn in marked if not drawn], [x for x, drawn in marked if drawn]


def _labels_of(examples: list[Example]) -> list[str]:
    return [label for example in examples for label in example.labels]


def _check_training(file: File, fitted: list[Example], training: list[Example]) -> None:
    if len(training) < _FEWEST_EXAMPLES:
        raise file.error(
            0, f"{len(training)} examples are left for training, and it needs {_FEWEST_EXAMPLES}"
        )
    labels = Counter(_labels_of(training))
    remedy = f"name the labels' column in the task list, with column=\n  {file.layout}"
    if len(set(_labels_of(fitted))) < 2:
        cause = f"all that would be fitted has the label {quoted(fitted[0].labels[0])}"
        raise file.error(0, cause, remedy)
    if 2 * len(labels) > labels.total():
        cause = f"most labels occur once, such as {quoted(labels.most_common()[-1][0])}"
        raise file.error(0, cause, remedy)


def _warn_of_slips(training: list[Example]) -> None:
    """Among a few frequent labels, one that occurs once is likely a slip."""
    labels = Counter(_labels_of(training))
    lone = [example for example in training if labels[example.labels[0]] == 1]
    if lone and len(labels) - len(lone) <= 5 and len(training) >= 50:
        place = lone[0].file.place(lone[0].line)
        warn(f"{place}: no other example has the label {quoted(lone[0].labels[0])}")


def _check_labels(examples: list[Example], training: list[Example]) -> None:
    known = set(_labels_of(training))
    strange = [(x, label) for x in examples for label in x.labels if label not in known]
    if not strange:
        return
    example, label = strange[0]
    if 2 * len(strange) > len(_labels_of(examples)):
        raise example.file.error(
            example.line,
            f"the training set lacks most of these labels, such as {quoted(label)}",
            f"spell them as it does: {', '.join(map(quoted, sorted(known)[:5]))}",
        )
    warn(
        f"{example.file.place(example.line)}: no classifier can get {quoted(label)} right, since "
        f"the training set lacks that label ({len(strange)} such in all)"
    )


def _windows(examples: list[Example], vocabulary: Vocabulary) -> Texts:
    edge = [0] * RADIUS
    numbered = ([*edge, *map(vocabulary.number, x.texts), *edge] for x in examples)
    words = np.fromiter(chain.from_iterable(numbered), np.int32)
    windows = words[np.flatnonzero(words)[:, None] + np.arange(-RADIUS, RADIUS + 1)]
    return Texts(windows.ravel(), np.arange(len(windows) + 1) * windows.shape[1])


def _with_nominals(example: Example, vocabulary: Vocabulary) -> tuple[list[int], list[list[int]]]:
    if example.places:
        words = list(map(vocabulary.number, example.texts[0].split()))
        return words, [[place, place] for place in example.places]
    pieces = list(map(vocabulary.cut, example.texts))
    ends = np.cumsum(list(map(len, pieces))).tolist()
    spans = [[ends[0], ends[1] - 1], [ends[2], ends[3] - 1]]
    return list(chain.from_iterable(pieces)), spans[::-1] if example.is_reversed else spans


def _encoded(
    task: Task, examples: list[Example], vocabulary: Vocabulary
) -> tuple[list[Texts], Integers]:
    no_nominals = np.empty((0, 2, 2), np.int64)
    if task == TAGGING:
        return [_windows(examples, vocabulary)], no_nominals
    if task == RELATION:
        sentences, nominals = zip(*(_with_nominals(x, vocabulary) for x in examples), strict=True)
        return [Texts.of(sentences)], np.array(nominals)
    return [
        Texts.of([vocabulary.cut(x.texts[side], task.most_words) or [0] for x in examples])
        for side in range(task.texts)
    ], no_nominals


def read_dataset(source: Source, seed: int, quiet: bool) -> Dataset:
    """Raises ValueError."""
    rng = np.random.RandomState(seed)  # Unlike Generator's, its draws are the same in any release.
    training = _read(source.train, source, quiet)
    if isinstance(source.test, Path):
        tested = _read(source.test, source, quiet)
    else:
        training, tested = _drawn(training, source.test, rng)
    if source.dev:
        fitted, held_out = training, _read(source.dev, source, quiet)
    else:
        fitted, held_out = _drawn(training, _HELD_OUT, rng)
    _check_training(File(source.train, source.task.layout), fitted, training)
    if source.task != TAGGING:
        _warn_of_slips(training)
    _check_labels(held_out, training)
    _check_labels(tested, fitted + held_out)

    is_tokenized = source.tokenized
    if is_tokenized is None:
        sample = training[:: len(training) // 1000 + 1]
        is_tokenized = source.task == TAGGING or looks_tokenized("".join(x.texts) for x in sample)
    vocabulary = Vocabulary(is_tokenized)
    texts, nominals = _encoded(source.task, fitted + held_out + tested, vocabulary)
    labels = _labels_of(fitted + held_out)
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    numbered = np.array([numbers[label] for label in labels])
    problem = Problem(source.task, texts, nominals, numbered, len(_labels_of(fitted)))
    answers = np.array([numbers.get(label, -1) for label in _labels_of(tested)])
    return Dataset(source, list(vocabulary.numbers), problem, answers, is_tokenized)
