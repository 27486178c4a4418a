"""Small datasets that the right vectors solve, and others do not."""

from pathlib import Path

import numpy as np

KINDS = ("good", "bad", "thing", "deed")
WORDS = [f"{kind}{i}" for kind in KINDS for i in range(40)]
DIMENSIONS = 8


def kind_of(word):
    return word.rstrip("0123456789")


def vectors(informative=True):
    """Words of a kind lie together, or else anywhere."""
    rows = np.random.default_rng(1).standard_normal((len(WORDS), DIMENSIONS))
    centres = np.eye(DIMENSIONS)[[KINDS.index(kind_of(word)) for word in WORDS]]
    return (centres + 0.05 * rows if informative else rows).astype("f4")


class Maker:
    """The training and the test set share no word, so only the vectors can link them."""

    def __init__(self, part):
        self.rng = np.random.default_rng(part == "test")
        self.first = 20 if part == "test" else 0

    def word(self, *kinds):
        return f"{self.rng.choice(kinds)}{self.first + self.rng.integers(20)}"

    def filler(self):
        return [self.word("thing", "deed") for _ in range(self.rng.integers(2, 6))]

    def tagging(self):
        """A word's tag is the kind of the word before it."""
        words = [self.word(*KINDS) for _ in range(self.rng.integers(2, 7))]
        tags = ["first", *map(kind_of, words)]
        return "".join(f"{word} {tag}\n" for word, tag in zip(words, tags, strict=False)) + "\n"

    def sentiment(self):
        words, telling = self.filler(), self.word("good", "bad")
        words.insert(self.rng.integers(len(words) + 1), telling)
        return f"{kind_of(telling)}\t{' '.join(words)}\n"

    subjectivity = document = sentiment

    def relation(self):
        """The label is the first nominal's kind, which both words and places are needed for."""
        first, last = self.rng.permutation([self.word("good"), self.word("bad")])
        words = [first, *self.filler(), last]
        places = self.rng.permutation([0, len(words) - 1])
        return f"{kind_of(words[places[0]])}\t{places[0]}\t{places[1]}\t{' '.join(words)}\n"

    def inference(self):
        """Each sentence holds half of the answer."""
        first, second = self.word("good", "bad"), self.word("thing", "deed")
        return f"{kind_of(first)}-{kind_of(second)}\t{self.word('thing')} {first}\t{second} .\n"


def write_task(task, examples=200):
    """Gives its line of a task list."""
    for part, count in ("train", examples), ("test", 100):
        make = getattr(Maker(part), task)
        Path(f"{task}-{part}.txt").write_text("".join(make() for _ in range(count)))
    return task, f"{task}-train.txt", f"{task}-test.txt"
