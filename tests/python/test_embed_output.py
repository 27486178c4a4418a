"""The folder that embed writes: in a study, run again, and after a stop or a kill."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rsa_gpu
from networks import SENTENCES, WORDS, save_network
from rsa_gpu._embed.folder import Folder
from rsa_gpu._embed.network import Network

FILES = {"F4.npy", "L4.npy", "L.npy", "embed.json", "list.txt", "words.json", "words.txt"}


@pytest.fixture(autouse=True)
def inputs(in_empty_folder):
    save_network("bert", "net")
    Path("corpus.txt").write_text("\n".join(SENTENCES), "utf-8")
    Path("wanted.txt").write_text("\n".join(WORDS), "utf-8")


def embed(**keywords):
    usual = {"corpus": "corpus.txt", "words": WORDS, "out": "out", "batch": 1, "device": "cpu"}
    return rsa_gpu.embed("net", **usual | keywords)


def contents(folder="out"):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


@pytest.fixture
def passes(monkeypatch):
    """Counts the network's batches, and fails at the one that `stop_at` names."""

    def pooled(*arguments, real=Network.pooled):
        pooled.count += 1
        if pooled.count == pooled.stop_at:
            raise KeyboardInterrupt
        return real(*arguments)

    pooled.count, pooled.stop_at = 0, None
    monkeypatch.setattr(Network, "pooled", pooled)
    return pooled


def test_the_command_adds_layers_to_a_study(command, rng):
    words = [*WORDS, "ibis"]
    for name in "ab":
        rows = (f"{w.upper()} {' '.join(map(str, rng.standard_normal(4)))}\n" for w in words)
        Path(f"{name}.vec").write_text("".join(rows), "utf-8")
    Path("list.txt").write_text("a.vec,group=static\nb.vec,group=static\n")
    before = rsa_gpu.study("list.txt", sample_size="all", lowercase=True, out="rsa.h5")

    said = command(
        "embed", "net", "--corpus", "corpus.txt", "--words-from", "rsa.h5", "--out", "bert"
    )
    assert said == "bert/list.txt lists bert.F4, bert.L4, bert.L, of 7 rows each\n"
    assert set(os.listdir("bert")) == FILES and not Path("bert.partial").exists()
    command(
        *["--models", "list.txt", "bert/list.txt", "--samples-from", "rsa.h5", "--lowercase"],
        *["--out", "layers.h5"],
    )
    after = rsa_gpu.open_result("layers.h5")["all"]
    assert list(after.model_a) == ["a", "b", "bert.F4", "bert.L4", "bert.L"]
    assert after.spearman[0, 0, 1] == before["all"].spearman[0, 0, 1]
    assert after.words_used[0, 0, 2] == 7
    with pytest.warns(UserWarning, match="partial model"):
        groups = rsa_gpu.summary("layers.h5", groups=True)
    assert list(groups.group_a + " " + groups.group_b) == [
        "static static",
        "static bert",
        "bert bert",
    ]

    with pytest.warns(UserWarning, match="ibis"):
        layers = rsa_gpu.embed("net", "corpus.txt", words_from=before, name="bert")
    models = {"a": "a.vec", "b": "b.vec"} | layers
    in_memory = rsa_gpu.study(models, samples_from="rsa.h5", lowercase=True)["all"]
    np.testing.assert_array_equal(in_memory.spearman, after.spearman)


@pytest.mark.parametrize(("size", "is_partial"), [(7, False), (4, True)])
def test_layers_leave_a_study_its_pool(rng, size, is_partial):
    static = {name: rsa_gpu.Model(rng.standard_normal((7, 3)), WORDS) for name in "ab"}
    rsa_gpu.study(static, samples=1, sample_size=size, out="rsa.h5")
    layers = embed(words=None, words_from="rsa.h5")
    assert layers["out.L"].partial == is_partial == (b"partial=yes" in contents()["list.txt"])
    after = rsa_gpu.study(static | layers, samples_from="rsa.h5")
    assert after.attrs["shared_words"] == 7
    assert len(rsa_gpu.summary(after)) == 10  # With no warning, since no sampled word is lacking.


def test_the_folder_holds_the_vectors_and_how_they_were_made():
    found = embed(words="wanted.txt", seed=3, contexts=2)
    record = json.loads(Path("out/embed.json").read_bytes())
    assert record == found.record
    assert record["recipe"] == {
        "unit": "word",
        "layers": ["F4", "L4", "L"],
        "pooling": "sum",
        "dtype": "float32",
        "contexts": 2,
        "length": [4, 21],
        "seed": 3,
    }
    assert record["layers"] == {"F4": [1, 2, 3, 4], "L4": [2, 3, 4, 5], "L": [5]}
    assert record["contexts"] == dict.fromkeys(WORDS, 2) | {"nowhere": 1}
    assert Path("out/words.txt").read_text("utf-8").splitlines() == WORDS
    np.testing.assert_array_equal(np.load("out/L4.npy"), found["out.L4"].vectors)


@pytest.mark.parametrize("name", ["my, model", 'a # "b"', "größe=1"])
def test_the_list_runs_whatever_the_names_and_items(name):
    items = ["owls 3", "marsh 1", '"warden" 2', "[a, b] 4"]
    with pytest.warns(UserWarning, match="unknown"):
        found = embed(corpus=None, words=None, items=items, name=name, center="zscore")
    listed = rsa_gpu.study("out/list.txt", sample_size="all")["all"]
    assert sorted(listed.words[0].values) == sorted(items)
    assert listed.equals(rsa_gpu.study(found, sample_size="all")["all"])
    assert list(
        rsa_gpu.summary(rsa_gpu.study("out/list.txt", sample_size=4), groups=True).group_a
    ) == [name]


def test_a_finished_run_is_not_repeated(passes):
    first, written = embed(), contents()
    assert passes.count == 6  # One for each sentence, whatever its number of words.
    Path("out/list.txt").write_text("edited")
    np.testing.assert_array_equal(embed()["out.L"].vectors, first["out.L"].vectors)
    assert contents() == written | {"list.txt": b"edited"}
    embed(center="zscore")
    assert contents()["L.npy"] == written["L.npy"] and b"center=zscore" in contents()["list.txt"]
    assert passes.count == 6


def test_another_run_loses_nothing():
    def refused(message, **keywords):
        with pytest.raises(ValueError, match=message):
            embed(**keywords)

    embed()
    written = contents()
    refused("whose seed is 0, not 1\n.*force=True", seed=1)
    refused("another model, corpus or list", words=WORDS[1:])
    save_network("bert", "net", seed=1)
    refused("another model, corpus or list")
    refused("no output of", out="net", force=True)
    refused("no output of", out="corpus.txt", force=True)
    refused("cannot write", out="corpus.txt/out")
    refused("a folder inside it", out=".")
    with Folder("out", force=False):
        refused("another run is writing")
    Path("out/rsa.h5").write_text("mine")
    refused("also holds 'rsa.h5'", force=True)
    Path("out/rsa.h5").unlink()
    assert contents() == written

    embed(layers=0, force=True)
    assert set(contents()) == FILES - {"F4.npy", "L4.npy", "L.npy"} | {"0.npy"}
    assert not list(Path().glob("*.partial"))


def test_a_stopped_run_resumes_with_the_same_bits(passes):
    embed(out="whole", name="out")
    passes.count, passes.stop_at = 0, 4
    with pytest.raises(KeyboardInterrupt) as stop:
        embed()
    assert stop.value.__notes__ == ["run it again to go on"] and not Path("out").exists()
    with pytest.raises(ValueError, match="unfinished work of another run"):
        embed(layers="L")
    embed()
    assert passes.count == 4 + 3
    assert contents() == contents("whole") and not Path("out.partial").exists()


def test_damaged_work_is_done_again(passes):
    embed(out="whole", name="out")
    passes.count, passes.stop_at = 0, 4
    with pytest.raises(KeyboardInterrupt):
        embed()
    damaged = bytearray(Path("out.partial/sums.npz").read_bytes())
    damaged[len(damaged) // 2] ^= 1
    Path("out.partial/sums.npz").write_bytes(damaged)
    with pytest.warns(UserWarning, match="damaged"):
        embed()
    assert contents() == contents("whole")


SIGNALLED = """
import os, sys
from rsa_gpu.__main__ import main
from rsa_gpu._embed import averaging, network

def pooled(*arguments, real=network.Network.pooled, calls=[], number=int(sys.argv.pop())):
    calls.append(1)
    if len(calls) == 3:
        os.kill(os.getpid(), number)
    return real(*arguments)

network.Network.pooled = pooled
if sys.argv.pop() == "saving":
    averaging._SAVE_SECONDS = averaging._WORK_PER_SAVE = 0
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("number", "saves", "status"), [(signal.SIGKILL, "saving", -9), (signal.SIGTERM, "not", 143)]
)
def test_a_killed_command_resumes(passes, number, saves, status):
    line = "embed net --corpus corpus.txt --words wanted.txt --out out --batch 1 --device cpu"
    arguments = [sys.executable, "-c", SIGNALLED, *line.split(), saves, str(number.value)]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert ("stopped\n  run it again to go on" in done.stderr) == (number == signal.SIGTERM)
    assert not Path("out").exists()
    embed()
    assert passes.count == 4
    embed(out="whole", name="out")
    assert contents() == contents("whole")
