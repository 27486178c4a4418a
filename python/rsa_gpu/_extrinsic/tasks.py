"""The table of tasks, after section 4.2.2 of Lenci et al. (2022)."""

from dataclasses import dataclass

_LABELLED = "write one example a line, as label<TAB>text"


@dataclass(frozen=True)
class Task:
    name: str
    layout: str  # What its files should hold: the remedy when they hold something else.
    metric: str = "accuracy"
    texts: int = 1  # Of an example.
    most_words: int | None = None  # Of a text. The rest are not read.
    batch: int = 0  # These two are a network's. Without them, it is a logistic regression.
    epochs: int = 0


TAGGING = Task(
    "tagging",
    "write CoNLL-U, or a word and its tags a line, with an empty line after each sentence",
    metric="weighted_f1",
)
SUBJECTIVITY = Task("subjectivity", _LABELLED)
SENTIMENT = Task("sentiment", _LABELLED, batch=64, epochs=25)
DOCUMENT = Task("document", _LABELLED, most_words=80, batch=128, epochs=20)
RELATION = Task(
    "relation",
    "write label<TAB>place<TAB>place<TAB>text, with the nominals' places from 0,\n"
    "  or label<TAB>text, with <e1></e1> and <e2></e2> around them",
    batch=16,
    epochs=10,
)
INFERENCE = Task(
    "inference",
    "write label<TAB>premise<TAB>hypothesis, or JSON lines as SNLI has",
    texts=2,
    most_words=42,
    batch=512,
    epochs=15,
)

TASKS = {t.name: t for t in (TAGGING, SUBJECTIVITY, SENTIMENT, DOCUMENT, RELATION, INFERENCE)}
