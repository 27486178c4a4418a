"""Write models and the lexicon in the formats that rsa-gpu reads."""

import gzip
from pathlib import Path

import numpy as np

from corpus import Corpus, Matrix


def write_word2vec_text(path: Path, words: list[str], vectors: Matrix) -> None:
    _write(path, _header(vectors) + _text_rows(words, vectors))


def write_headerless_text(path: Path, words: list[str], vectors: Matrix) -> None:
    _write(path, _text_rows(words, vectors))


def write_word2vec_binary(path: Path, words: list[str], vectors: Matrix) -> None:
    rows = zip(words, vectors.astype("<f4"), strict=True)
    body = b"".join(word.encode() + b" " + row.tobytes() + b"\n" for word, row in rows)
    _write(path, _header(vectors) + body)


def write_npy(path: Path, words: list[str], vectors: Matrix) -> None:
    np.save(path, vectors.astype("<f2"))
    _write(path.with_suffix(".vocab"), "".join(f"{word}\n" for word in words).encode())


def write_lexicon(path: Path, corpus: Corpus) -> None:
    lines = ["word\tcount\tpos\tpos_share\n"]
    for word in corpus.words:
        count = corpus.tags[word].total()
        [(tag, tagged)] = corpus.tags[word].most_common(1)
        share = 1000 * tagged // count / 1000  # Rounded down, so that 0.8996 stays below 0.9.
        lines.append(f"{word}\t{count}\t{tag}\t{share:.3f}\n")
    _write(path, "".join(lines).encode())


def _header(vectors: Matrix) -> bytes:
    return f"{vectors.shape[0]} {vectors.shape[1]}\n".encode()


def _text_rows(words: list[str], vectors: Matrix) -> bytes:
    rows = zip(words, vectors.tolist(), strict=True)
    return "".join(f"{word} {' '.join(f'{x:zg}' for x in row)}\n" for word, row in rows).encode()


def _write(path: Path, content: bytes) -> None:
    """Compress where the name ends in .gz, without a time stamp so that the bytes repeat."""
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
