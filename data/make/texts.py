"""Read the corpus's paragraphs from NLTK's data folder."""

import re
from collections.abc import Iterator
from pathlib import Path

CORPORA = "lib/nltk_data/corpora"
# The tagger was trained on present-day English and does not know "hath" or "vnto".
EARLY_MODERN = ("bible-", "shakespeare-")
BOOK_TRAILER = "End of Project Gutenberg"
WORDNET_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")


def paragraphs(corpora: Path) -> Iterator[str]:
    """Yield every paragraph and gloss, with single spaces, in a fixed order."""
    for source in (_books, _speeches, _glosses):
        for text in source(corpora):
            # The books mark italics with underscores and dashes with two hyphens.
            if words := text.replace("_", " ").replace("--", " -- ").split():
                yield " ".join(words)


def _books(corpora: Path) -> Iterator[str]:
    for path in _text_files(corpora / "gutenberg"):
        if not path.name.startswith(EARLY_MODERN):
            body = _read(path).partition(BOOK_TRAILER)[0]
            yield from re.split(r"\n\s*\n", body)


def _speeches(corpora: Path) -> Iterator[str]:
    for folder in ("inaugural", "state_union"):
        for path in _text_files(corpora / folder):
            yield from _read(path).splitlines()


def _glosses(corpora: Path) -> Iterator[str]:
    """A synset's line ends with its definition and examples, after a bar."""
    for name in WORDNET_FILES:
        for line in _read(corpora / "wordnet" / name).splitlines():
            yield line.partition(" | ")[2]


def _text_files(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("*.txt"))
    if not paths:
        raise FileNotFoundError(f"{folder} has no .txt file: install nltk_data first")
    return paths


def _read(path: Path) -> str:
    """The files are a mix of UTF-8 and Latin-1."""
    try:
        return path.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        return path.read_text(encoding="latin-1")
