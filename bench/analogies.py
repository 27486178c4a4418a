"""Times analogies on rsa-gpu and on gensim, and checks that they give the same answers.

rsa-gpu is timed as a whole process, from its files to its scores, with both metrics and all the
questions. gensim has the vectors in memory already, and answers an even spread of the questions by
3CosAdd alone; its time is scaled up to all of them.
"""

import argparse
import csv
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Question = tuple[str, ...]

# The stand-in has the Google set's 19,544 questions, and nearly its 905 words.
SECTIONS, PAIRS_PER_SECTION, QUESTIONS = 14, 33, 19_544


def read_questions(file: Path) -> list[Question]:
    rows = (tuple(line.lower().split()) for line in file.read_text().splitlines())
    return [row for row in rows if len(row) == 4 and row[0] != ":"]


def stand_in_questions() -> list[Question]:
    questions: list[Question] = []
    for section in range(SECTIONS):
        pairs = [(f"a{section}_{i}", f"b{section}_{i}") for i in range(PAIRS_PER_SECTION)]
        forward = [one + other for one, other in itertools.permutations(pairs, 2)]
        backward = [(b, a, d, c) for a, b, c, d in forward]
        questions += (forward + backward)[: QUESTIONS // SECTIONS]
    return questions


def make_model(
    questions: Sequence[Question], size: int, dim: int
) -> tuple[list[str], NDArray[np.float32]]:
    """Random vectors, with each pair's words alike enough for some answers to be right."""
    random = np.random.default_rng(0)
    asked = list(dict.fromkeys(itertools.chain(*questions)))
    words = [f"word{row}" for row in range(size)]
    row_of = dict(zip(asked, random.choice(size, len(asked), replace=False), strict=True))
    for word, row in row_of.items():
        words[row] = word
    vectors = random.standard_normal((size, dim), dtype=np.float32)
    for first, second in dict.fromkeys(question[:2] for question in questions):
        vectors[row_of[second]] += 0.5 * vectors[row_of[first]]
    return words, vectors


def write_questions(file: Path, questions: Sequence[Question]) -> None:
    file.write_text(": all\n" + "".join(" ".join(question) + "\n" for question in questions))


def time_ours(folder: Path, options: argparse.Namespace) -> float:
    command = [options.program, "eval", "--models", folder / "list.txt", "--force", "--quiet"]
    command += ["--tasks", folder / "tasks.txt", "--out", folder / "scores.csv"]
    command += ["--answers", folder / "answers.csv", "--max-words", "all"]
    command += ["--device", options.device, "--threads", options.threads]
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True)
    return time.perf_counter() - start


def time_gensim(model: KeyedVectors, file: Path) -> tuple[float, list[str]]:
    """The seconds from its first question to its last, and the words that it chose."""
    most_similar = model.most_similar
    starts: list[float] = []
    answers: list[str] = []

    def recorded(**question: object) -> Any:  # noqa: ANN401
        starts.append(time.perf_counter())
        nearest = most_similar(**question)
        answers.append(nearest[0][0])
        return nearest

    model.fill_norms()
    model.most_similar = recorded
    model.evaluate_word_analogies(str(file), restrict_vocab=len(model))
    return time.perf_counter() - starts[0], answers


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.analogies", description=__doc__)
    parser.add_argument("questions", nargs="?", type=Path, help="questions-words.txt")
    parser.add_argument("--program", default="build/rsa-gpu")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--words", type=int, default=300_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--every", type=int, default=20, help="gensim gets one question in so many")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    questions = read_questions(options.questions) if options.questions else stand_in_questions()
    words, vectors = make_model(questions, options.words, options.dim)
    model = KeyedVectors(options.dim)
    model.add_vectors(words, vectors)
    with tempfile.TemporaryDirectory() as name, threadpool_limits(options.threads):
        folder = Path(name)
        np.save(folder / "model.npy", vectors)
        (folder / "model.vocab").write_text("\n".join(words) + "\n")
        (folder / "list.txt").write_text("model.npy\n")
        (folder / "tasks.txt").write_text("analogy,all.txt\n")
        write_questions(folder / "all.txt", questions)
        write_questions(folder / "some.txt", questions[:: options.every])
        ours = min(time_ours(folder, options) for _ in range(2))
        with (folder / "answers.csv").open() as file:
            rows = list(csv.DictReader(file))
        seconds, answers = time_gensim(model, folder / "some.txt")

    for row, answer in zip(rows[:: options.every], answers, strict=True):
        if row["3cosadd"] != answer:
            sys.exit(f"gensim answers {answer} where rsa-gpu has {row}")
    theirs = seconds * len(questions) / len(answers)
    right = sum(row["3cosadd_right"] == "1" for row in rows) / len(rows)
    print(f"{len(questions)} questions, {right:.0%} right; {options.words} x {options.dim}")
    print(f"threads: {options.threads}; all {len(answers)} of gensim's answers are the same")
    print(f"rsa-gpu {ours:.2f} s, gensim {theirs:.0f} s ({theirs / ours:.0f}x)")


if __name__ == "__main__":
    main()
