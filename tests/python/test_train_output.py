"""The folder that train writes: what it skips, replaces and refuses."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import rsa_gpu
from corpora import write_parsed
from rsa_gpu._train import trainers

MODELS = ["PPMI.w2", "SVD.synt.4", "LSA.3", "CBOW.w10.4"]


@pytest.fixture(autouse=True)
def corpus(in_empty_folder):
    write_parsed("c.conllu", documents=12)


@pytest.fixture
def started(monkeypatch):
    """The names of the models whose training began."""
    names, trained = [], trainers.trained

    def watched(training):
        names.append(training.design.name)
        return trained(training)

    monkeypatch.setattr(trainers, "trained", watched)
    return names


def train(corpus="c.conllu", out="out", **keywords):
    return rsa_gpu.train(corpus, out, **{"models": MODELS, "min_count": 1} | keywords)


def contents(folder="out"):
    return {str(p.relative_to(folder)): p.read_bytes() for p in Path(folder).rglob("*.*")}


def listed():
    return [line.split(",")[0] for line in Path("out/list.txt").read_text().splitlines()]


def test_the_next_command_is_a_study(command):
    options = "--min-count", 1, "--models", "ppmi.W2, SVD.synt.4", "--models", "LSA.3,PPMI.w2.10000"
    assert "rsa-gpu --config out/study.toml" in command(
        "train", "c.conllu", *options, "--out", "out"
    )
    assert Path("out/factors.csv").read_text().splitlines() == [
        "model,family,context,dimensions",
        "PPMI.w2,PPMI,window.2,10000",
        "SVD.synt.4,SVD,syntax.typed,4",
        "LSA.3,LSA,document,3",
    ]
    command("lexicon", "c.conllu", "--out", "lexicon.tsv")
    assert Path("out/lexicon.tsv").read_bytes() == Path("lexicon.tsv").read_bytes()
    command("--config", "out/study.toml")
    assert list(rsa_gpu.open_result("rsa.h5")["all"].model_a) == ["PPMI.w2", "SVD.synt.4", "LSA.3"]
    assert sorted(os.listdir("out")) == sorted(
        ["factors.csv", "lexicon.tsv", "list.txt", "models", "study.toml", "train.json"]
    )


@pytest.mark.parametrize(
    ("tags", "size", "buckets"),
    [
        (["NOUN", "VERB", "ADJ"], 200, ["paper"]),
        (["NOUN"], 500, ["all", "high-freq", "mid-freq", "low-freq", "noun-high", "noun-mid"]),
        ([], 500, ["all", "high-freq", "mid-freq", "low-freq"]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*overlap")
def test_the_study_has_the_buckets_that_the_corpus_fills(rng, tags, size, buckets):
    tokens = [f"w{i}/{tags[i % len(tags)]}" if tags else f"w{i}" for i in range(1800)]
    lines = rng.permutation(tokens[:1200] * 6 + tokens[1200:] * 2).reshape(-1, 10)
    Path("c.txt").write_text("".join(" ".join(line) + "\n" for line in lines))
    files = train("c.txt", models="RI.w2.8,RI-perm.w2.8")
    study = tomllib.loads(Path("out/study.toml").read_text())
    assert (study["sample-size"], study["bucket"], study["low-count"]) == (size, buckets, "1:5")
    found = rsa_gpu.study(files, config="out/study.toml", samples=1)
    assert len(found.children) == (10 if buckets == ["paper"] else len(buckets))


def test_any_word_keeps_its_row():
    words = ["room 101", "word", "#", '"', "=sum", "[a]", "3", "nan", "ü\u2028x"]
    rows = (f"{i}\t{word}\t_\tX\t_\t_\t0\troot\t_\t_\n" for i, word in enumerate(words, 1))
    Path("odd.conllu").write_text("".join(rows), "utf-8")
    for file in train("odd.conllu", models="RI.w2.8,PPMI.w2").values():
        assert sorted(rsa_gpu.load(file).words) == sorted(words)


def test_the_defaults_are_the_papers():
    write_parsed("c.conllu", documents=240)
    with pytest.raises(ValueError, match="no context occurs 501 times"):
        rsa_gpu.train("c.conllu", "out", models="PPMI.synt")
    rsa_gpu.train("c.conllu", "out", models="GloVe.w2.2,SGNS.w2.2")
    record = json.loads(Path("out/train.json").read_text())
    glove, sgns = (model["settings"] for model in record["models"].values())
    assert record["reading"]["min_count"] == 100
    assert (glove["epochs"], sgns["epochs"], sgns["subsample"]) == (25, 5, 100 / record["tokens"])


def test_finished_models_are_skipped_also_if_the_corpus_has_moved(started):
    train(models=MODELS[:2])
    Path("c.conllu").rename("moved.conllu")
    files = train("moved.conllu", models=MODELS[:0:-1], threads=1, workers=2)
    assert started == listed() == [*MODELS[:2], *MODELS[:1:-1]]
    assert list(files) == MODELS[:0:-1]


def test_an_interrupted_run_leaves_whole_files_and_goes_on(monkeypatch, started):
    def stopping(file, rows):
        file.write(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt, match="start it again"):
        patch.setattr(np, "save", stopping)
        train()
    assert listed() == ["PPMI.w2"]
    assert sorted(os.listdir("out/models")) == ["PPMI.w2.npz", "PPMI.w2.vocab"]
    train()
    assert started == [*MODELS[:2], *MODELS[1:]]
    train(out="whole")
    assert contents() | {"train.json": 0} == contents("whole") | {"train.json": 0}


def test_a_running_folder_is_locked_and_a_killed_run_goes_on(started):
    options = "--min-count 1 --models PPMI.w2,GloVe.w2.4 --epochs 1000000000 --out out"
    line = [sys.executable, "-m", "rsa_gpu", "train", "c.conllu", *options.split()]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("Training GloVe" in said for said in process.stderr)
            with pytest.raises(ValueError, match="another run is writing out"):
                train()
        finally:
            process.kill()
    train(models="PPMI.w2,GloVe.w2.4")
    assert started == ["GloVe.w2.4"]
    assert not Path("out/train.partial").exists()


def test_a_lost_or_cut_model_is_trained_again(started):
    files = train()
    files["PPMI.w2"].unlink()
    os.truncate(files["LSA.3"], 200)
    train()
    assert started[4:] == ["PPMI.w2", "LSA.3"]
    assert listed() == MODELS


@pytest.mark.parametrize(
    ("change", "message", "again"),
    [
        ({"epochs": 2}, "CBOW.w10.4.npy was trained with epochs 5, not 2", ["CBOW.w10.4"]),
        ({"documents": "sentence"}, "documents unset, not sentence", ["LSA.3"]),
        ({"min_context_count": 2}, "min_context_count 6, not 2", ["SVD.synt.4"]),
        ({"seed": 1}, "seed 0, not 1", MODELS),
        ({"lowercase": True}, "lowercase false, not true", MODELS),
    ],
)
def test_other_settings_need_force_which_trains_what_they_change(started, change, message, again):
    train()
    before = contents()
    with pytest.raises(ValueError, match=message):
        train(**change)
    assert contents() == before
    for _ in range(2):
        train(**change, force=True)
    assert started[4:] == again
    assert listed() == MODELS


def test_models_of_another_corpus_go_only_by_force_and_once_a_new_one_is_made():
    train()
    before = contents()
    write_parsed("c.conllu", documents=12, seed=2)
    with pytest.raises(ValueError, match="another corpus.*\n.*delete them all"):
        train()
    with pytest.raises(ValueError, match="too few documents"):
        train(models="LSA.20", force=True)
    assert contents() == before
    train(models="LSA.2", force=True)
    assert listed() == ["LSA.2"]
    assert sorted(os.listdir("out/models")) == ["LSA.2.npy", "LSA.2.vocab"]


def test_a_corpus_that_changes_meanwhile_stops_the_run(monkeypatch):
    trained = trainers.trained

    def then_reordered(training):
        made = trained(training)
        sentences = Path("c.conllu").read_text("utf-8").split("\n\n")
        Path("c.conllu").write_text("\n\n".join(sentences[::-1]) + "\n\n", "utf-8")
        return made

    monkeypatch.setattr(trainers, "trained", then_reordered)
    with pytest.raises(RuntimeError, match="the corpus has changed"):
        train()
    assert listed() == ["PPMI.w2"]


def test_an_edited_file_is_kept():
    train(models=MODELS[:1])
    Path("out/study.toml").write_text("samples = 3\n")
    with pytest.warns(UserWarning, match="study.toml was edited"):
        train(force=True)
    assert Path("out/study.toml").read_text() == "samples = 3\n"
    assert listed() == MODELS


def test_another_programs_files_are_never_replaced():
    Path("list.txt").write_text("mine")
    with pytest.raises(ValueError, match="list.txt exists, and is no output"):
        train(out=".", force=True)
    assert sorted(os.listdir()) == ["c.conllu", "list.txt"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"models": "word2vec"}, "'word2vec' is of no known family"),
        ({"models": "GloVe.synt.300"}, "names like GloVe.w2.300, GloVe.w10.300"),
        ({"models": "SVD.w2"}, "is no model"),
        ({"models": "SVD.w0.30"}, "is no model"),
        ({"models": "LSA.w2.30"}, "names like LSA.300"),
        ({"models": "RI.w2.7"}, "too few dimensions"),
        ({"models": " , "}, "is empty"),
        ({"models": "PPMI.w2,SVD.w2.43"}, "too few words .* for SVD.w2.43: 43"),
        ({"models": "PPMI.w2,LSA.12"}, "too few documents for LSA.12: 12"),
        ({"models": "PPMI.w2,SGNS.w2.999999999"}, "GiB of memory"),
        ({"min_context_count": 999}, "min_context_count"),
        ({"min_count": 999}, "min_count"),
        ({"epochs": 0}, "epochs: 0 is not a whole number"),
        ({"seed": 2**32}, "seed"),
        ({"subsample": float("nan")}, "no share"),
        ({"documents": "chapter"}, "chapter"),
        ({"memory": "lots"}, "lots"),
        ({"corpus": "plain.txt"}, "paper-unparsed"),
        ({"corpus": ["c.conllu", "lost.txt"]}, "lost.txt"),
        ({"corpus": "-"}, "cannot be a pipe"),
        ({"out": "plain.txt"}, "cannot write"),
        ({"out": ""}, "out is empty"),
    ],
)
def test_bad_input_is_refused_before_any_training(started, keywords, message):
    Path("plain.txt").write_text("the cat sat on a mat\n" * 5)
    with pytest.raises(ValueError, match=message):
        train(**keywords)
    assert not started
    assert sorted(os.listdir()) == ["c.conllu", "plain.txt"]


def test_a_missing_extra_is_named():
    code = "import sys, rsa_gpu; sys.modules['gensim'] = None; rsa_gpu.train('c.conllu', 'out')"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "pip install 'rsa-gpu[train]'" in said
