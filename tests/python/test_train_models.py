"""What each family learns, against a plain version where one exists."""

import json
import math
from collections import Counter

import numpy as np
import pytest
from scipy import sparse

import rsa_gpu
from corpora import write_parsed
from rsa_gpu._train import glove, predict, random_indexing
from rsa_gpu._train.designs import designs_named

EVERY_KIND = """PPMI.w2 PPMI.synf PPMI.synt SVD.w2.6 SVD.synf.6 SVD.synt.6 LSA.3 LDA.6 GloVe.w2.8
    RI.w2.64 RI-perm.w10.64 SGNS.w2.8 SGNS.synf.8 SGNS.synt.8 CBOW.w10.8 FastText.w2.8""".split()  # noqa: SIM905
GLOVE = "GloVe.w2.8"


def read(file):
    rows = sparse.load_npz(file).toarray() if file.suffix == ".npz" else np.load(file)
    return json.loads(file.with_suffix(".vocab").read_text("utf-8")), rows


def train(corpus, out, models, **keywords):
    return rsa_gpu.train(corpus, out, models=models, **{"min_count": 1, "epochs": 20} | keywords)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.conllu"
    return path, *write_parsed(path)


@pytest.fixture(scope="module")
def trained(corpus):
    out, quick = corpus[0].with_name("out"), [name for name in EVERY_KIND if name != GLOVE]
    files = train(corpus[0], out, quick, subsample=0)
    return files | train(corpus[0], out, GLOVE, subsample=0, epochs=200)


def assert_same_directions(found, expected, atol):
    """Singular vectors have no sign."""
    np.testing.assert_allclose(found * np.sign((found * expected).sum(0)), expected, atol=atol)


def test_the_sets_are_those_of_the_paper():
    names = [design.name for design in designs_named("paper")]
    assert Counter(name.split(".")[0] for name in names) == {
        "PPMI": 4, "SVD": 8, "LSA": 2, "LDA": 2, "GloVe": 4,
        "RI": 4, "RI-perm": 4, "SGNS": 8, "CBOW": 4, "FastText": 4,
    }  # fmt: skip
    assert {"PPMI.w2", "SVD.synt.300", "RI-perm.w10.2000", "LSA.300"} < set(names)
    assert len(designs_named("paper-unparsed")) == 34
    assert Counter(d.dimensions for d in designs_named("paper-rsa")) == {300: 16, 2000: 4, 10000: 4}


# With so few words, random indexing's weights leave only each one's first occurrence.
@pytest.mark.parametrize("name", [name for name in EVERY_KIND if not name.startswith("RI")])
def test_each_noun_is_nearer_to_its_topics_nouns_than_to_any_others(corpus, trained, name):
    words, rows = read(trained[name])
    nouns = rows[[words.index(noun) for nouns, _ in corpus[1] for noun in nouns]]
    nouns /= np.linalg.norm(nouns, axis=1, keepdims=True)
    cosines = nouns @ nouns.T
    np.fill_diagonal(cosines, np.nan)
    by_topic = np.nanmean(cosines.reshape(24, 3, 8), axis=2)
    assert by_topic.argmax(axis=1).tolist() == [0] * 8 + [1] * 8 + [2] * 8


def test_a_seed_gives_the_same_bytes_in_any_order_and_another_seed_others(corpus, command):
    names = [name for name in EVERY_KIND if "synf" not in name]
    first = train(corpus[0], "first", names, epochs=1, threads=1)
    options = "--min-count", 1, "--epochs", 1, "--threads", 3, "--models", ",".join(names[::-1])
    command("train", corpus[0], *options, "--out", "again")
    other = train(corpus[0], "other", names, epochs=1, seed=1)
    for name, file in first.items():
        assert file.read_bytes() == ("again" / file.relative_to("first")).read_bytes(), name
        assert not np.array_equal(read(file)[1], read(other[name])[1]), name


def test_several_workers_learn_too(corpus):
    for file in train(corpus[0], "out", "GloVe.w2.8,SGNS.synt.8,CBOW.w2.8", workers=2).values():
        words, rows = read(file)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        a, b = (rows[[words.index(noun) for noun in nouns]] for nouns, _ in corpus[1][:2])
        assert (a[:4] @ a[4:].T).mean() > (a @ b.T).mean()


def test_ppmi_has_the_most_frequent_contexts_of_the_subsampled_corpus(corpus):
    files = train(corpus[0], "out", "PPMI.w2.10,PPMI.synt", min_count=7, seed=4)
    asked = {"weight": "ppmi", "min_count": 7, "subsample": 100 / 4800, "seed": 4}
    for name, counts in {
        "PPMI.w2.10": rsa_gpu.count(corpus[0], "window:2", max_contexts=10, **asked),
        "PPMI.synt": rsa_gpu.count(corpus[0], "typed", min_context_count=36, **asked),
    }.items():
        assert read(files[name])[0] == counts.words
        np.testing.assert_array_equal(read(files[name])[1], counts.matrix.toarray())


def test_svd_is_u_of_the_ppmi_matrix(trained):
    expected = np.linalg.svd(read(trained["PPMI.w2"])[1].astype(float))[0][:, :6]
    assert_same_directions(read(trained["SVD.w2.6"])[1], expected, 1e-6)


def test_lsa_is_u_of_the_log_entropy_matrix(corpus, trained):
    words, rows = read(trained["LSA.3"])
    counts = np.array([[sum(s.count(w) for s in text) for text in corpus[2]] for w in words])
    shares = counts / counts.sum(axis=1, keepdims=True)
    entropy = -(shares * np.log(np.where(counts, shares, 1))).sum(axis=1, keepdims=True)
    weights = np.log1p(counts) * (1 - entropy / np.log(len(corpus[2]) + 1))
    expected = np.linalg.svd(weights / np.linalg.norm(weights, axis=0))[0][:, :3]
    assert_same_directions(rows, expected, 1e-5)


def test_lda_has_a_distribution_over_words_for_each_topic(trained):
    np.testing.assert_allclose(read(trained["LDA.6"])[1].sum(axis=0), 1, atol=1e-5)


def test_glove_steps_down_the_gradient_of_its_objective(rng):
    def loss(parameters, count):
        word, context = parameters
        error = word[:-1] @ context[:-1] + word[-1] + context[-1] - math.log(count)
        return min(count / 10, 1) ** 0.75 * error**2 / 2

    for count in 2.5, 40:
        start, sums = rng.standard_normal((2, 2, 5)).astype("f4")
        sums, nudges = 1 + sums**2, 1e-6 * np.eye(10).reshape(10, 2, 5)
        slopes = [(loss(start + x, count) - loss(start - x, count)) / 2e-6 for x in nudges]
        gradient, parameters, squares = np.reshape(slopes, (2, 5)), start.copy(), sums.copy()
        glove.descend(np.array([0]), np.array([1]), np.float32([count]), 10.0, parameters, squares)
        np.testing.assert_allclose(parameters, start - 0.05 * gradient / np.sqrt(sums), atol=1e-6)
        np.testing.assert_allclose(squares, sums + gradient**2, rtol=1e-5)


def test_dimensions_beyond_the_rank_and_words_without_contexts_are_zero(tmp_path):
    (tmp_path / "c.txt").write_text("a x\nb x\nc x\nd x\ne x\nalone\n" * 2)
    files = train("c.txt", "out", "SVD.w2.4,GloVe.w2.4,RI.w2.8", subsample=0)
    for file in files.values():
        words, rows = read(file)
        assert [word for word, row in zip(words, rows, strict=True) if not row.any()] == ["alone"]
    assert read(files["SVD.w2.4"])[1].any(axis=0).tolist() == [True, True, False, False]


@pytest.mark.parametrize(("name", "shift"), [("RI.w3.16", 0), ("RI-perm.w3.16", 1)])
def test_random_indexing_equals_a_loop_over_the_tokens(tmp_path, monkeypatch, rng, name, shift):
    sentences = [[f"w{i}" for i in rng.zipf(1.2, n) % 400] for n in rng.integers(1, 12, 150)]
    (tmp_path / "c.txt").write_text("".join(" ".join(s) + "\n" for s in sentences))
    monkeypatch.setattr(random_indexing, "_TOKENS_AT_ONCE", 37)
    words, rows = read(train("c.txt", "out", name, subsample=0, seed=3)[name])

    draws, index = np.random.default_rng(3), {word: np.zeros(16) for word in words}
    for word in words:
        index[word][draws.choice(16, 8, replace=False)] = [1] * 4 + [-1] * 4
    seen, expected = Counter(), {word: np.zeros(16) for word in words}
    for sentence in sentences:
        for at, context in enumerate(sentence):
            seen[context] += 1
            weight = math.exp(-60 * seen[context] / len(seen))
            for place, word in enumerate(sentence):
                if 0 < abs(at - place) <= 3:
                    expected[word] += weight * np.roll(index[context], shift * np.sign(at - place))
    np.testing.assert_allclose(rows, list(expected.values()), atol=1e-6)


def test_an_epoch_of_syntactic_sgns_has_each_pair_as_often_as_it_was_counted(rng):
    counts = rng.zipf(1.7, (30, 50)) % 500 * (rng.random((30, 50)) < 0.3)
    counts[[0, 7, 29]] = 0
    found = np.zeros_like(counts)
    for word, contexts in predict.dealt_pairs(sparse.csr_array(counts), rng):
        np.add.at(found[word], contexts, 1)
    np.testing.assert_array_equal(found, counts)


def test_the_end_of_a_very_long_sentence_is_learnt(tmp_path, rng):
    late = " ".join(f"{rng.choice(['cat', 'dog'])} eats" for _ in range(500))
    (tmp_path / "c.txt").write_text("a b " * 5500 + late)
    words, rows = read(train("c.txt", "out", "SGNS.w1.8", subsample=0, epochs=3)["SGNS.w1.8"])
    cat, dog = rows[words.index("cat")], rows[words.index("dog")]
    assert cat @ dog > 0.95 * np.linalg.norm(cat) * np.linalg.norm(dog)
