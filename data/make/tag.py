"""Tokenise and tag the corpus. Prints one paragraph a line, as lower-case word/TAG pairs."""

import argparse
from pathlib import Path

import spacy

from texts import CORPORA, paragraphs

TAGGER = "en_core_web_sm/en_core_web_sm-3.8.0"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="the prefix that holds the two conda packages")
    packages: Path = parser.parse_args().packages

    tagger = spacy.load(packages / TAGGER, exclude=["parser", "senter", "lemmatizer", "ner"])
    for paragraph in tagger.pipe(paragraphs(packages / CORPORA), batch_size=32):
        words = [token for token in paragraph if token.is_alpha and token.is_ascii]
        if words:
            print(" ".join(f"{word.lower_}/{word.pos_}" for word in words))


if __name__ == "__main__":
    main()
