"""Times `rsa-gpu count` against a plain Python counter, and again on ten times the corpus.

Both go from a file to a saved matrix on one thread, and must agree in every cell. Times are CPU
seconds, which a busy machine changes less than the clock's.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

MIN_COUNT = 5
SENTENCE, WORDS, RELATIONS = 20, 200_000, 40
# A context, and the file that it is counted in.
CASES = {
    "window:2": "txt",
    "window:10": "txt",
    "document": "txt",
    "filtered": "conllu",
    "typed": "conllu",
}

Token = tuple[str, int, str]  # With its head and relation.


def write_corpus(stem: Path, tokens: int) -> None:
    """Words and relations follow Zipf's law. Words are independent, which makes many cells."""
    random = np.random.default_rng(0)

    def zipf(kinds: int) -> list[list[int]]:
        shares = 1 / np.arange(1, kinds + 1)
        drawn = random.choice(kinds, (tokens // SENTENCE, SENTENCE), p=shares / shares.sum())
        return list(drawn.tolist())

    forms = [f"w{np.base_repr(i, 8)}" for i in range(WORDS)]
    heads = (random.random((tokens // SENTENCE, SENTENCE)) * np.arange(SENTENCE)).astype(int) + 1
    heads[:, 0] = 0
    with (
        stem.with_suffix(".txt").open("w") as text,
        stem.with_suffix(".conllu").open("w") as parsed,
    ):
        for words, above, relations in zip(
            zipf(WORDS), heads.tolist(), zipf(RELATIONS), strict=True
        ):
            text.write(" ".join([forms[word] for word in words]) + "\n")
            parsed.writelines(
                f"{i}\t{forms[word]}\t{forms[word]}\tNOUN\tNN\t_\t{head}\trel{relation}\t_\t_\n"
                for i, (word, head, relation) in enumerate(
                    zip(words, above, relations, strict=True), 1
                )
            )
            parsed.write("\n")


def trees(file: Path) -> Iterator[list[Token]]:
    tree: list[Token] = []
    with file.open() as lines:
        for line in lines:
            if line == "\n":
                yield tree
                tree = []
            else:
                fields = line.split("\t")
                tree.append((fields[1], int(fields[6]), fields[7]))


def count_dependencies(file: Path, typed: bool) -> Counter[tuple[str, str]]:
    counts = Counter(word for tree in trees(file) for word, _, _ in tree)
    pairs: Counter[tuple[str, str]] = Counter()
    for tree in trees(file):
        for word, head, relation in tree:
            above = tree[head - 1][0]
            if head and counts[word] >= MIN_COUNT and counts[above] >= MIN_COUNT:
                pairs[above, f"{relation}/{word}" if typed else word] += 1
                pairs[word, f"{relation}-1/{above}" if typed else above] += 1
    return pairs


def count_lines(file: Path, reach: int) -> Counter[tuple[str, str]]:
    """Without a reach, each line is a document."""
    with file.open() as lines:
        counts = Counter(word for line in lines for word in line.split())
    pairs: Counter[tuple[str, str]] = Counter()
    with file.open() as lines:
        for number, line in enumerate(lines, 1):
            words = [word for word in line.split() if counts[word] >= MIN_COUNT]
            if not reach:
                pairs.update(zip(words, [str(number)] * len(words), strict=True))
            for distance in range(1, reach + 1):
                pairs.update(zip(words, words[distance:], strict=False))
                pairs.update(zip(words[distance:], words, strict=False))
    return pairs


def count_in_python(file: Path, context: str, out: Path) -> tuple[list[str], list[str]]:
    if context in ("filtered", "typed"):
        pairs = count_dependencies(file, context == "typed")
    else:
        pairs = count_lines(file, int(context.partition(":")[2] or 0))
    words: dict[str, int] = {}
    contexts: dict[str, int] = {}
    rows = [words.setdefault(word, len(words)) for word, _ in pairs]
    columns = [contexts.setdefault(name, len(contexts)) for _, name in pairs]
    matrix = sparse.csr_array((list(pairs.values()), (rows, columns)))
    sparse.save_npz(out, matrix, compressed=False)
    return list(words), list(contexts)


def count_in_program(program: str, file: Path, context: str, out: Path, *more: str) -> float:
    command = [program, "count", str(file), "--context", context, "--out", str(out), *more]
    command += ["--min-count", str(MIN_COUNT), "--threads", "1", "--force", "--quiet"]

    def seconds() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(seconds(), seconds())


def require_same(ours: Path, theirs: Path, words: list[str], contexts: list[str]) -> None:
    def places(names: list[str], ending: str) -> list[int]:
        place = {name: i for i, name in enumerate(ours.with_suffix(ending).read_text().split())}
        return [place[name] for name in names]

    found, expected = sparse.load_npz(ours), sparse.load_npz(theirs)
    reordered = found[places(words, ".vocab")][:, places(contexts, ".contexts")]
    if found.nnz != expected.nnz or (reordered != expected).nnz:
        sys.exit("the matrices differ")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.counts", description=__doc__)
    parser.add_argument("--program", default="build/rsa-gpu")
    parser.add_argument("--tokens", type=int, default=1_000_000)
    parser.add_argument("--memory", default="256M", help="for the last column")
    options = parser.parse_args()
    print(f"| Context | rsa-gpu | Python | Ten times the corpus | That within {options.memory} |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_corpus(folder / "small", options.tokens)
        write_corpus(folder / "large", 10 * options.tokens)
        out, their_out = folder / "ours.npz", folder / "theirs.npz"
        for context, kind in CASES.items():
            small, large = folder / f"small.{kind}", folder / f"large.{kind}"
            ours = count_in_program(options.program, small, context, out)
            start = time.process_time()
            names = count_in_python(small, context, their_out)
            python = time.process_time() - start
            require_same(out, their_out, *names)
            tenfold = count_in_program(options.program, large, context, out)
            spilling = count_in_program(
                options.program, large, context, out, "--memory", options.memory
            )
            others = (f"{x:.1f} s ({x / ours:.1f}x)" for x in (python, tenfold, spilling))
            print(f"| `{context}` | {ours:.2f} s | {' | '.join(others)} |", flush=True)


if __name__ == "__main__":
    main()
