"""Train the example's models on the output of tag.py. Writes them, their list and the lexicon."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpus import Corpus, Matrix, read_corpus
from count_models import lsa, ppmi, random_indexing, svd
from formats import (
    write_headerless_text,
    write_lexicon,
    write_npy,
    write_word2vec_binary,
    write_word2vec_text,
)
from glove import glove
from lda import lda
from predict_models import cbow, fasttext, sgns

MIN_COUNT = 20
SEED = 2022


@dataclass(frozen=True)
class Recipe:
    name: str
    train: Callable[[Corpus, int, int], Matrix]
    dimensions: int
    file: str
    write: Callable[[Path, list[str], Matrix], None]
    shrink: bool = False


RECIPES = (
    Recipe("PPMI", ppmi, 500, "ppmi.txt.gz", write_word2vec_text, shrink=True),
    Recipe("SVD", svd, 50, "svd.txt.gz", write_word2vec_text, shrink=True),
    Recipe("LSA", lsa, 50, "lsa.txt.gz", write_headerless_text, shrink=True),
    Recipe("LDA", lda, 32, "lda.txt", write_word2vec_text),
    Recipe("RI", random_indexing, 80, "ri.txt.gz", write_headerless_text, shrink=True),
    Recipe("SGNS", sgns, 50, "sgns.txt.gz", write_word2vec_text, shrink=True),
    Recipe("CBOW", cbow, 32, "cbow.bin", write_word2vec_binary),
    Recipe("fastText", fasttext, 40, "fasttext.npy", write_npy),
    Recipe("GloVe", glove, 50, "glove.txt.gz", write_headerless_text, shrink=True),
)


def shrink(vectors: Matrix) -> Matrix:
    """Keep what cosines need in few digits: each row's direction, to two decimals."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).round(2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagged", type=Path, help="the output of tag.py")
    parser.add_argument("out", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    out: Path = arguments.out

    corpus = read_corpus(arguments.tagged, MIN_COUNT)
    (out / "models").mkdir(parents=True, exist_ok=True)
    for recipe in RECIPES:
        print(f"training {recipe.name}", flush=True)
        vectors = recipe.train(corpus, recipe.dimensions, SEED)
        if recipe.shrink:
            vectors = shrink(vectors)
        recipe.write(out / "models" / recipe.file, corpus.words, vectors)
    write_lexicon(out / "lexicon.tsv", corpus)
    (out / "list.txt").write_text("".join(f"{r.name},models/{r.file}\n" for r in RECIPES))


if __name__ == "__main__":
    main()
