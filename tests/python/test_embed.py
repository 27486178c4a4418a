"""The vectors of embed, from tiny networks that need no download."""

import gzip
from pathlib import Path

import numpy as np
import pytest

import rsa_gpu
from networks import (
    SENTENCES,
    TINY_VISION,
    WORDS,
    PlainLoop,
    assert_layers,
    save_network,
    torch,
    transformers,
)

pytestmark = pytest.mark.usefixtures("corpus")

FAMILIES = ["bert", "albert", "roberta", "gpt2", "llama", "t5", "t5_encoder", "bart", "clip"]


@pytest.fixture
def corpus(in_empty_folder):
    Path("corpus.txt").write_text("\n".join(SENTENCES), "utf-8")


@pytest.fixture
def bert(in_empty_folder):
    return save_network("bert", "bert")


@pytest.mark.parametrize("family", FAMILIES)
def test_gives_the_plain_loops_vectors(family):
    folder = save_network(family, family)
    loop = PlainLoop(folder, adds_bos=family == "gpt2")
    found = rsa_gpu.embed(folder, "corpus.txt", words=WORDS, layers="L,all,L4,F4")
    assert " ".join(found).replace(f"{family}.", "") == "0 1 2 3 F4 4 L4 L 5"
    assert all(model.words == WORDS and model.group == family for model in found.values())
    assert_layers(found, loop.words())
    assert found.record["causal"] == (family in ("gpt2", "llama", "clip"))
    assert list(found.record["contexts"].values()) == [3, 3, 2, 2, 3, 2, 1]
    # Late blocks are not run for these.
    assert_layers(rsa_gpu.embed(folder, "corpus.txt", words=WORDS, layers=[0, 2]), loop.words())
    assert_layers(rsa_gpu.embed(folder, words=WORDS, contexts=0), loop.words(sentences=WORDS))


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [("mean", np.mean), ("first", lambda x, _: x[:, 0]), ("last", lambda x, _: x[:, -1])],
)
@pytest.mark.parametrize("family", ["bert", "gpt2", "llama"])
def test_pools_words_and_items(family, pooling, pool):
    folder = save_network(family, family)
    loop = PlainLoop(folder, adds_bos=family == "gpt2")
    found = rsa_gpu.embed(folder, "corpus.txt", words=WORDS, pooling=pooling)
    assert_layers(found, loop.words(pool=pool))

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    start = int(family == "llama")  # Its tokenizer puts the BOS token there.
    states = [loop.states(tokenizer(item)["input_ids"])[:, start:] for item in SENTENCES]
    found = rsa_gpu.embed(folder, items="corpus.txt", pooling=pooling)
    assert found[f"{family}.L"].words == SENTENCES
    assert_layers(found, np.stack([pool(each, 1) for each in states], 1))


@pytest.mark.parametrize("batch", [1, 40, None])
@pytest.mark.parametrize("family", ["roberta", "gpt2"])
def test_many_sentences_in_batches(family, batch, rng):
    folder = save_network(family, family)
    vocabulary = sorted(set(" ".join(SENTENCES).split()))
    sentences = [" ".join(rng.choice(vocabulary, rng.integers(4, 8))) for _ in range(80)]
    Path("many.gz").write_bytes(gzip.compress("\n".join(sentences).encode()))
    found = rsa_gpu.embed(folder, "many.gz", contexts=80, batch=batch, min_count=9)
    counts = {word: " ".join(sentences).split().count(word) for word in vocabulary}
    words = sorted((w for w in vocabulary if counts[w] >= 9), key=lambda w: -counts[w])
    assert found[f"{family}.L"].words == words
    assert_layers(found, PlainLoop(folder, family == "gpt2").words(words, sentences))


def test_a_word_takes_only_the_sentences_drawn_for_it(bert):
    loop = PlainLoop(bert)
    choices = [s for s in SENTENCES[:5] if "owls" in s]
    each = np.array([loop.words(["owls"], [sentence])[-1, 0] for sentence in choices])
    drawn = set()
    for seed in range(8):
        found = rsa_gpu.embed(bert, "corpus.txt", words=WORDS, contexts=1, seed=seed, layers="L")
        (match,) = np.flatnonzero(abs(each - found["bert.L"].vectors[1]).max(axis=1) < 1e-5)
        drawn.add(match)
    assert len(drawn) > 1


def test_length_and_lowercase():
    folder = save_network("roberta", "roberta")
    Path("cased.txt").write_text("Owls sleep late\nowls sleep very late\n")
    found = rsa_gpu.embed(folder, "cased.txt", words=["OWLS"], lowercase=True, length=(1, 3))
    assert found["roberta.L"].words == ["owls"]
    assert_layers(found, PlainLoop(folder).words(["Owls"], ["Owls sleep late"]))


def test_makes_up_no_vector(bert):
    odd = ["the owls ate 寿司 and [SEP] owlsЖ \u200b", "owls " + "o-" * 60 + "o so far"]
    Path("odd.txt").write_text("\n".join(odd), "utf-8")
    words = ["寿司", "ibis", "owls", "herons", "[SEP]", "owlsЖ", "\u200b", "far"]
    with pytest.warns(UserWarning) as heard:
        found = rsa_gpu.embed(bert, ["corpus.txt", "odd.txt"], words=words)
    assert found.record["left_out"] == {
        "absent": ["ibis"],
        "length": ["herons", "far"],
        "unknown": ["寿司", "[SEP]", "owlsЖ", "\u200b"],
    }
    assert found.record["contexts"] == {"owls": 4}
    assert_layers(found, PlainLoop(bert).words(["owls"], [*SENTENCES[:5], odd[0]]))
    too_long, left_out = (str(warning.message) for warning in heard)
    assert "96 pieces, left out: 1" in too_long
    assert "left out 7 of 8 words\n  absent from the corpus: 1 ('ibis')" in left_out
    assert heard[1].filename == __file__
    with pytest.raises(ValueError, match="no word can be given a vector\n  absent"):
        rsa_gpu.embed(bert, "corpus.txt", words=["ibis"])


def test_warns_of_doubtful_rows(bert):
    with pytest.warns(UserWarning, match="cannot tell apart: 1 .'passé = passe'"):
        rsa_gpu.embed(bert, words=["passé", "owls", "passe"], contexts=0)
    with pytest.warns(UserWarning) as heard:
        found = rsa_gpu.embed(bert, items=["owls", "寿司", "owls eat 寿司", "owls"])
    assert found["bert.L"].words == ["owls", "owls eat 寿司"]
    for warning, part in zip(heard, ["listed again", "a part that", "left out 1"], strict=True):
        assert part in str(warning.message)


def test_warns_of_dominant_dimensions(bert):
    model = transformers.AutoModel.from_pretrained(bert)
    model.encoder.layer[-1].output.LayerNorm.bias.data[3] = 30
    model.save_pretrained(bert)
    with pytest.warns(UserWarning, match=r"(?s)in layer L \(9\d%\)\n.*center=zscore"):
        plain = rsa_gpu.embed(bert, "corpus.txt", words=WORDS, layers="F4,L")
    centred = rsa_gpu.embed(bert, "corpus.txt", words=WORDS, layers="F4,L", center="zscore")
    assert centred["bert.L"].center == "zscore"
    np.testing.assert_array_equal(centred["bert.L"].vectors, plain["bert.L"].vectors)


def test_half_precision(bert):
    exact, half = (
        rsa_gpu.embed(bert, "corpus.txt", words=WORDS, dtype=dtype)["bert.L"].vectors
        for dtype in ("float32", "bfloat16")
    )
    assert half.dtype == np.float32
    assert 1e-4 < np.linalg.norm(half - exact) / np.linalg.norm(exact) < 0.03  # Of 8 bits.


@pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no GPU")
@pytest.mark.parametrize("family", ["bert", "gpt2", "t5"])
def test_a_gpu_gives_the_cpus_vectors(family):
    folder = save_network(family, family)
    cpu, gpu, again = (
        rsa_gpu.embed(folder, "corpus.txt", words=WORDS, layers="all", device=device)
        for device in ("cpu", "cuda:0", "auto")
    )
    assert (gpu.record["device"], again.record["device"]) == ("cuda:0", "cuda")
    assert gpu.record["causal"] == cpu.record["causal"]
    assert_layers(gpu, np.array([model.vectors for model in cpu.values()]))
    for name in gpu:
        np.testing.assert_array_equal(again[name].vectors, gpu[name].vectors)
    early = rsa_gpu.embed(folder, "corpus.txt", words=WORDS, layers=1, dtype="bfloat16")
    assert early.record["causal"] == cpu.record["causal"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"corpus": None}, "no corpus is given\n.*contexts=0"),
        ({"corpus": "nowhere.txt"}, "nowhere.txt: cannot open"),
        ({"format": "conll"}, "did you mean 'conllu'"),
        ({"words": "nowhere.txt"}, "nowhere.txt: cannot read the word list"),
        ({"words": []}, "words is empty"),
        ({"words": ["a", None]}, "holds None"),
        ({"words": ["a\nb"]}, "not one line"),
        ({"words": {"a", "b"}}, "in the order of the rows"),
        ({"words_from": "corpus.txt"}, "corpus.txt"),
        ({"words": WORDS, "words_from": "rsa.h5"}, "words_from has no effect with words"),
        ({"items": SENTENCES}, "corpus has no effect with items"),
        ({"contexts": 0}, "no words are given"),
        ({"contexts": -1}, "whole number from 0"),
        ({"seed": 1.5}, "whole number"),
        ({"length": (9, 4)}, "no range"),
        ({"layers": "-1"}, "'-1' is no layer"),
        ({"layers": []}, "is no layer"),
        ({"pooling": "max"}, "sum, mean, first, last"),
        ({"out": "#1"}, "'#1' cannot name models"),
        ({"device": "gpu"}, "give auto, cpu"),
        ({"device": "cuda:99"}, "not among"),
        ({}, "./absent is no folder"),
    ],
)
def test_refuses_before_it_loads_the_model(keywords, message):
    with pytest.raises(ValueError, match=message):
        rsa_gpu.embed("./absent", **{"corpus": "corpus.txt"} | keywords)


def test_refuses_what_the_model_cannot_do(bert):
    with pytest.raises(ValueError, match="5 layers, which are too few for L6"):
        rsa_gpu.embed(bert, "corpus.txt", layers="L6")
    with pytest.raises(ValueError, match="L4 would add up layers of different widths"):
        rsa_gpu.embed(save_network("opt", "opt"), "corpus.txt")
    with pytest.raises(ValueError, match=r"has 1\d\d pieces, but the model takes 96"):
        rsa_gpu.embed(bert, items=["a " * 100])
    with pytest.raises(ValueError, match="no word occurs 99 times"):
        rsa_gpu.embed(bert, "corpus.txt", min_count=99)
    Path("items.tsv").write_text("\n1\towls sleep\n")
    with pytest.raises(ValueError, match="items.tsv, line 2: .* several columns"):
        rsa_gpu.embed(bert, items="items.tsv")


def test_refuses_a_broken_model(bert):
    def refused(message, error=ValueError):
        with pytest.raises(error, match=message):
            rsa_gpu.embed(bert, "corpus.txt", words=WORDS)

    model = transformers.AutoModel.from_pretrained(bert)
    model.encoder.layer[2].output.dense.bias.data[0] = torch.nan
    model.save_pretrained(bert)
    refused("not finite", RuntimeError)
    transformers.ViTModel(transformers.ViTConfig(**TINY_VISION)).save_pretrained(bert)
    refused("no hidden states of a text")
    model.save_pretrained(bert)
    for file in bert.glob("*token*"):
        file.unlink()
    refused("without its tokenizer")
    transformers.AutoConfig.from_pretrained(bert, num_hidden_layers=6).save_pretrained(bert)
    refused("lacks 16 of its weights, such as encoder.layer.5")
    (bert / "model.safetensors").write_bytes(b"cut")
    refused("cannot load the model 'bert'")


def test_runs_a_models_own_code_only_if_asked(bert, monkeypatch):
    monkeypatch.setattr(transformers.dynamic_module_utils, "HF_MODULES_CACHE", str(Path.cwd()))
    monkeypatch.syspath_prepend(Path.cwd())
    (bert / "own.py").write_text(
        "from transformers import BertConfig, BertModel\n"
        "open('ran', 'w').close()\n"
        "class OwnConfig(BertConfig): model_type = 'own'\n"
        "class OwnModel(BertModel): config_class = OwnConfig\n"
    )
    expected = PlainLoop(bert).words()
    own = '"own", "auto_map": {"AutoConfig": "own.OwnConfig", "AutoModel": "own.OwnModel"}'
    config = bert / "config.json"
    config.write_text(config.read_text().replace('"bert"', own))
    with pytest.raises(ValueError, match="(?s)code of its own.*trust_remote_code=True"):
        rsa_gpu.embed(bert, "corpus.txt", words=WORDS)
    assert not Path("ran").exists()
    assert_layers(rsa_gpu.embed(bert, "corpus.txt", words=WORDS, trust_remote_code=True), expected)
    assert Path("ran").exists()
