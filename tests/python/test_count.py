"""count as a function and as a command. tests/tasks/count checks the cells themselves."""

import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import rsa_gpu
from rsa_gpu._count import read_tokens

PARSED = """# newdoc
1\tThe\t_\tDET\t_\t_\t2\tdet\t_\t_
2\tdog\t_\tNOUN\t_\t_\t3\tnsubj\t_\t_
3\tbarks\t_\tVERB\t_\t_\t0\troot\t_\t_

1\tHush\t_\tVERB\t_\t_\t0\troot\t_\t_

# newdoc
1\tthe\t_\tDET\t_\t_\t2\tdet\t_\t_
2\tdog\t_\tNOUN\t_\t_\t0\troot\t_\t_
"""


@pytest.fixture
def parsed():
    Path("parsed.gz").write_bytes(gzip.compress(PARSED.encode()))
    return Path("parsed.gz")


@pytest.fixture
def text(rng, words):
    lines = (" ".join(rng.choice(words, 9)) + "\n" for _ in range(300))
    Path("text.txt").write_text("".join(lines), "utf-8")
    return "text.txt"


def test_the_matrix_comes_with_its_names(parsed):
    found = rsa_gpu.count(parsed, "typed", lowercase=True)
    assert found.words == ["dog", "the", "barks", "hush"]
    assert found.frequencies.tolist() == [2, 2, 1, 1]
    assert found.contexts == ["det-1/dog", "nsubj/dog", "det/the", "nsubj-1/barks"]
    assert found.matrix.toarray().tolist() == [[0, 0, 2, 1], [2, 0, 0, 0], [0, 1, 0, 0], [0] * 4]
    assert sorted(Path().iterdir()) == [parsed]


@pytest.mark.parametrize("weight, dtype", [("count", "i8"), ("harmonic", "f4"), ("ppmi", "f4")])
def test_scipy_and_a_model_list_read_what_the_command_writes(text, command, weight, dtype):
    found = rsa_gpu.count([text], "window:3", weight=weight, subsample=1e-3, max_contexts=50)
    options = "--weight", weight, "--subsample", "0.001", "--max-contexts", 50
    printed = command("count", text, "--context", "window:3", *options, "--out", "m.w3.npz")
    assert f"{found.matrix.nnz} cells of 120 words by 50 contexts" in printed
    saved = sparse.load_npz("m.w3.npz")
    assert saved.dtype == found.matrix.dtype == dtype
    np.testing.assert_array_equal(saved.toarray(), found.matrix.toarray())
    assert Path("m.w3.contexts").read_text("utf-8").split() == found.contexts
    assert b"--subsample 0.001" in np.load("m.w3.npz")["made_by"].item()
    model = rsa_gpu.load("m.w3.npz")
    assert list(model.words) == found.words
    np.testing.assert_array_equal(model.vectors.toarray(), saved.toarray())


def test_a_pipe_is_read_once(text):
    line = [
        sys.executable,
        "-m",
        "rsa_gpu",
        "count",
        "-",
        "--context",
        "document",
        "--out",
        "m.npz",
    ]
    subprocess.run(line, input=Path(text).read_bytes(), check=True, capture_output=True)
    assert (sparse.load_npz("m.npz") != rsa_gpu.count(text, "document").matrix).nnz == 0


@pytest.mark.parametrize(
    "context, keywords, message",
    [
        ("window", {}, "write window:2"),
        ("window:0", {}, "not a window of 1 to"),
        ("typd", {}, "did you mean 'typed'"),
        ("typed", {}, "plain text has no dependencies"),
        ("typed", {"dependency_columns": (6, 6)}, "not two columns"),
        ("window:2", {"dependency_columns": (6, 7)}, "dependency_columns is only for"),
        ("window:2", {"subsample": 5}, "not a share"),
        ("window:2", {"weight": "tfidf"}, "none of count, harmonic, ppmi"),
        ("window:2", {"max_contexts": 0}, "max_contexts"),
        ("window:2", {"out": "m.txt"}, "ends in .npz"),
    ],
)
def test_bad_options_are_refused(text, context, keywords, message):
    with pytest.raises(ValueError, match=message):
        rsa_gpu.count(text, context, **keywords)


def test_tokens_are_those_that_are_counted(parsed):
    tokens = read_tokens(parsed, ".", dependencies=True, lowercase=True, min_count=2)
    assert [tokens.words[i] for i in tokens.ids] == ["the", "dog", "the", "dog"]
    assert tokens.sentence_starts.tolist() == tokens.document_starts.tolist() == [0, 2, 4]
    assert tokens.arcs.tolist() == [[0, 1, tokens.relations.index("det")]] * 2
    tokens = read_tokens(parsed, ".")
    assert tokens.sentence_starts.tolist() == [0, 3, 4, 6]
    assert tokens.document_starts.tolist() == [0, 4, 6]
