"""Groups, patterns of tensors, centring, skipped buckets, partial models and several lists."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import io as matlab
from scipy import sparse
from scipy.spatial.distance import pdist

import rsa_gpu
from rsa_gpu import Model


def test_groups_are_a_tidy_table_that_follows_a_selection(arrays, command):
    groups = dict(zip(arrays, "xyxy", strict=True))
    models = {name: Model(rows, group=groups[name]) for name, rows in arrays.items()}
    found = rsa_gpu.study(models, sample_size="all", out="rsa.h5")
    table = rsa_gpu.summary(found, groups=True)
    printed = command("summary", "rsa.h5", "--groups", "--csv")
    pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(printed)))
    assert list(table.group_a + table.group_b) == ["xx", "xy", "yy"]

    some = ["d", "b", "a"]
    within = rsa_gpu.summary(found.sel(model_a=some, model_b=some), groups=True).iloc[0]
    assert (within.group_a, within["mean"]) == ("y", found["all"].spearman[0, 1, 3])
    with pytest.raises(ValueError, match="in a group"):
        rsa_gpu.summary(rsa_gpu.compare(arrays), groups=True)


def test_a_stack_is_a_group_unless_it_has_another(arrays):
    stack = np.array([pdist(rows) for rows in arrays.values()])[:2]
    models = {
        "brain": Model(stack, geometry="precomputed"),
        "raters": Model(stack, geometry="precomputed", group="people"),
    }
    groups = rsa_gpu.summary(rsa_gpu.compare(models), json=True)["method"]["groups"]
    assert list(groups.values()) == ["brain", "brain", "people", "people"]


@pytest.mark.parametrize("file", ["net.npz", "net.mat"])
def test_a_pattern_makes_a_model_of_each_layer(arrays, words, tmp_path, file):
    layers = {"layer10": arrays["a"], "layer9": arrays["b"], "layers": 2}
    np.savez(file, **layers) if file == "net.npz" else matlab.savemat(file, layers)
    (tmp_path / "net.vocab").write_text("\n".join(words), "utf-8")
    found = rsa_gpu.study({"net": Model(file, tensor="layer*")}, sample_size="all")
    assert list(found["all"].model_a) == ["net.layer9", "net.layer10"]
    (row,) = rsa_gpu.summary(found, groups=True).itertuples()
    assert row.group_a == "net"
    assert row.mean == pytest.approx(float(rsa_gpu.compare(arrays).spearman[0, 1]), abs=1e-6)


@pytest.mark.parametrize("center", ["mean", "zscore"])
def test_centring_is_alike_for_arrays_sparse_rows_and_files(arrays, tmp_path, center):
    rows = np.where(arrays["c"] > 2.5, arrays["c"], 0)
    moved = rows - rows.mean(0, float)
    moved /= np.maximum(moved.std(0), 1e-30) if center == "zscore" else 1
    sparse.save_npz("c.npz", sparse.csr_array(rows))
    (tmp_path / "c.vocab").write_text("\n".join(map(str, range(len(rows)))))
    held = {"dense": rows, "sparse": sparse.csr_array(rows), "file": "c.npz"}
    models = {"moved": moved} | {name: Model(x, center=center) for name, x in held.items()}
    np.testing.assert_allclose(rsa_gpu.compare(models).spearman, 1, atol=1e-6)
    found = rsa_gpu.study(models, samples=1, sample_size=40)
    np.testing.assert_allclose(found["all"].spearman, 1, atol=1e-6)


def test_evaluate_centres_too(arrays, words, rng, tmp_path):
    pairs = (f"{words[i]}\t{words[i + 60]}\t{rng.random()}\n" for i in range(60))
    (tmp_path / "pairs.tsv").write_text("".join(pairs), "utf-8")
    (tmp_path / "tasks.txt").write_text("similarity,pairs.tsv\n")
    rows = arrays["a"] + 9
    models = {
        "moved": Model(rows - rows.mean(0, float), words),
        "centred": Model(rows, words, center="mean"),
        "plain": Model(rows, words),
    }
    moved, centred, plain = (
        rsa_gpu.evaluate(models, "tasks.txt").groupby("model", sort=False).score.first()
    )
    assert centred == pytest.approx(moved) != plain


def test_a_model_skips_several_buckets(arrays):
    models = arrays | {"b": Model(arrays["b"], skip=["high-freq", "low-freq"])}
    found = rsa_gpu.study(models, ["all", "high-freq", "low-freq"], samples=1, sample_size=20)
    blank = [bool(bucket.spearman.sel(model_a="b").isnull().all()) for bucket in found.leaves]
    assert blank == [False, True, True]


def test_a_model_may_collapse_in_a_bucket_that_it_skips(arrays, rng):
    line = np.outer(rng.uniform(1, 2, 120), rng.standard_normal(8)).astype("f4")
    with pytest.warns(UserWarning, match="collapsed"):
        rsa_gpu.study(arrays | {"line": line}, sample_size="all")
    found = rsa_gpu.study(arrays | {"line": rsa_gpu.Model(line, skip="all")}, sample_size="all")
    assert found["all"].spearman.sel(model_a="line").isnull().all()


@pytest.mark.parametrize("other", ["Café", "cafe\u0301", "café."])
def test_groups_that_look_alike(arrays, other):
    models = [rsa_gpu.Model(arrays["a"], group="café"), rsa_gpu.Model(arrays["b"], group=other)]
    with pytest.warns(UserWarning, match="look alike"):
        rsa_gpu.compare(models)


def test_a_partial_model_joins_a_stored_study(arrays, words):
    old = {name: Model(rows, words) for name, rows in arrays.items()}
    new = old.pop("c")
    first = rsa_gpu.study(old, samples=2, sample_size=40, out="first.h5")["all"]
    half = Model(new.vectors[::2], words[::2], partial=True)
    found = rsa_gpu.study(old | {"half": half}, samples_from="first.h5")
    np.testing.assert_array_equal(found["all"].spearman[:, :-1, :-1], first.spearman)

    both = [words.index(word) for word in first.words.values[1] if word in half.words]
    alone = rsa_gpu.compare([arrays["a"][both], arrays["c"][both]])
    assert found["all"].words_used[1, 0, -1] == len(both)
    assert found["all"].spearman[1, 0, -1] == alone.spearman[0, 1]
    with pytest.warns(UserWarning, match="% for 'half'"):
        table = rsa_gpu.summary(found.sel(model_a=["half", "a"], model_b=["half", "a"]))
    assert table.words_used[0] == found["all"].words_used[:, 0, -1].mean()


def test_zero_rows_of_a_partial_model_leave_the_others_rows_alone(arrays):
    holed = arrays["a"].copy()
    holed[::3] = 0
    held = holed.any(axis=1)
    models = {"a": Model(holed, zeros="missing", partial=True), "b": arrays["b"], "c": arrays["c"]}
    found = rsa_gpu.compare(models)
    assert list(found.words_used[1]) == [held.sum(), len(held), len(held)]
    assert found.spearman[1, 2] == rsa_gpu.compare(arrays).spearman[1, 2]
    assert found.spearman[0, 1] == rsa_gpu.compare([holed[held], arrays["b"][held]]).spearman[0, 1]


def test_lists_go_with_a_list_or_a_dict(arrays, words, tmp_path):
    for name in "abc":
        np.save(f"{name}.npy", arrays[name])
        (tmp_path / f"{name}.vocab").write_text("\n".join(words), "utf-8")
        (tmp_path / f"{name}.txt").write_text(f"{name}.npy\n")

    def names(*models, **lists):
        return "".join(rsa_gpu.study(*models, **lists, sample_size="all")["all"].model_a.values)

    assert names("b.txt", lists=["a.txt", "c.txt"]) == "bac"
    assert names(lists=["c.txt", "a.txt"]) == "ca"
    assert names({"d": Model(arrays["d"], words)}, lists="a.txt") == "ad"
    with pytest.raises(ValueError, match="two models are named 'a'"):
        names({"a": Model(arrays["d"], words)}, lists="a.txt")
