"""The classifiers of extrinsic, its models and its output."""

import json
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rsa_gpu
from rsa_gpu import Model
from task_data import DIMENSIONS, WORDS, vectors, write_task

torch = pytest.importorskip("torch")
linear_model = pytest.importorskip("sklearn.linear_model")

from rsa_gpu._extrinsic import descent, regression, scoring  # noqa: E402
from rsa_gpu._extrinsic.dataset import read_dataset  # noqa: E402
from rsa_gpu._extrinsic.task_list import read_sources  # noqa: E402
from rsa_gpu._extrinsic.tasks import TASKS  # noqa: E402
from rsa_gpu._extrinsic.training import Tracker  # noqa: E402

GOOD, NOISE = Model(vectors(), WORDS), Model(vectors(informative=False), WORDS)
NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no GPU")


def extrinsic(models, tasks, **keywords):
    return rsa_gpu.extrinsic(models, tasks, **{"device": "cpu", "threads": 1} | keywords)


def recorded(models, tasks, **keywords):
    extrinsic(models, tasks, out="out.csv", force=True, **keywords)
    return json.loads(Path("out.csv.json").read_text())["scores"]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
@pytest.mark.parametrize("task", TASKS)
def test_a_task_is_learnt_from_the_vectors_alone(task, device):
    line = write_task(task, 600 if task == "document" else 200)
    found = extrinsic({"good": GOOD, "noise": NOISE}, [line], device=device)
    assert found.score[0] > 0.9 and found.baseline[0] < 0.6
    assert found.score[1] < 0.75


@pytest.mark.parametrize("filled, stays_sparse", [(0.001, True), (0.5, False)])
def test_sums_of_sparse_rows_are_dense_where_they_are_full(rng, filled, stays_sparse):
    dataset = read_dataset(read_sources([write_task("subjectivity", 300)])[0], 0, True)
    rows = rng.random((len(dataset.words) + 1, 500), "f4")
    rows[rows > filled] = 0
    sums = regression._features(dataset.problem, sparse.csr_array(rows))
    assert sparse.issparse(sums) == stays_sparse
    expected = regression._features(dataset.problem, rows)
    np.testing.assert_allclose(sparse.csr_array(sums).toarray(), expected, rtol=1e-5)


@pytest.mark.parametrize("classes, layout", [(2, np.asarray), (4, sparse.csr_array)])
def test_the_window_regression_is_scikit_learns(rng, classes, layout):
    rows, windows = vectors(informative=False), rng.integers(len(WORDS), size=(300, 5))
    features = rows[windows].reshape(300, -1).astype(float)
    labels = 2 * (features[:, :classes] + rng.standard_normal((300, classes))).argmax(axis=1)
    ours = regression.WindowRegression(layout(rows), Tracker(Event(), 1))
    ours.C = 0.1
    theirs = linear_model.LogisticRegression(C=0.1, tol=1e-8).fit(features, labels)
    # It stops at a gradient of 1e-4, where the curvature is about 0.05.
    chances = ours.fit(windows, labels).predict_proba(windows)
    np.testing.assert_allclose(chances, theirs.predict_proba(features), atol=5e-3)
    assert list(ours.classes_) == list(theirs.classes_)


@pytest.mark.parametrize("task", ["sentiment", "relation", "document", "inference"])
def test_neither_padding_nor_sparse_rows_change_a_networks_answer(rng, task):
    dataset = read_dataset(read_sources([write_task(task, 20)])[0], 0, True)
    rows = rng.standard_normal((len(dataset.words) + 1, DIMENSIONS)).astype("f4")
    rows[0] = 0
    dense, scattered = (
        descent.Learner(dataset.problem, held, torch.device("cpu"), 0)
        for held in (rows, sparse.csr_array(rows))
    )
    items, tracker = np.arange(12), Tracker(Event(), 1)
    alone = torch.cat([scattered.judge(items[i : i + 1], tracker) for i in items])
    np.testing.assert_allclose(dense.judge(items, tracker), alone, atol=1e-5)


def test_the_best_held_out_epoch_is_kept():
    """The held-out set is the test set, with the labels swapped: learning makes it worse."""
    task, train, test = write_task("sentiment")
    swapped = {"good": "bad", "bad": "good"}
    lines = [line.split("\t") for line in Path(test).read_text().splitlines()]
    for name in "dev", "test":
        Path(name).write_text("".join(f"{swapped[label]}\t{text}\n" for label, text in lines))
    [found] = recorded({"good": GOOD}, [(task, train, "test", "dev=dev")])
    assert found["epoch"] < 3 and found["score"] == found["held_out_score"]
    [unswapped] = recorded({"good": GOOD}, [(task, train, test, "dev=dev")])
    assert unswapped["epoch"] == found["epoch"]
    assert unswapped["score"] == pytest.approx(1 - found["score"])


def test_scores_follow_the_seed_and_not_threads_company_or_unit():
    tasks = [write_task(task, 60) for task in ("tagging", "subjectivity", "relation", "document")]
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    alone = extrinsic({"noise": NOISE}, tasks, epochs=2).score.tolist()
    models = {"large": Model(NOISE.vectors * 1024, WORDS), "noise": NOISE}
    assert extrinsic(models, tasks, epochs=2, threads=3).score.tolist() == alone * 2
    assert extrinsic({"noise": NOISE}, tasks, epochs=2, seed=1).score.tolist() != alone
    assert torch.equal(state, torch.get_rng_state()) and threads == torch.get_num_threads()
    assert [x["scale"] for x in recorded(models, tasks[1:2], keep_scale=True)] == [1, 1]


def test_coverage_baseline_and_case():
    Path("train").write_text("good0 A\nbad0 B\nbad1 B\n\n" * 20)
    Path("test").write_text("GOOD1 A\ngood2 A\nbad2 B\nstrange A\n")
    tasks = [("tagging", "train", "test")]
    [row] = extrinsic({"good": GOOD}, tasks).itertuples()
    # Always B has F1 0.4 on the quarter of the words that are B, and 0 on the rest.
    assert (row.metric, row.coverage, row.baseline) == ("weighted_f1", 0.75, pytest.approx(0.1))
    assert extrinsic({"good": GOOD}, tasks, keep_case=True).coverage[0] == 0.5


def test_models_of_any_kind(rng):
    rows = np.hstack([vectors().round(), np.zeros((len(WORDS), 30), "f4")])
    order = rng.permutation(len(WORDS))
    sparse.save_npz("sparse.npz", sparse.csr_array(rows[order]))
    Path("sparse.vocab").write_text("\n".join(f"/en/{WORDS[i].upper()}" for i in order))
    models = {
        "dense": Model(rows.astype(float), WORDS),
        "sparse": Model("sparse.npz", key="/en/{}"),
        "foreign": Model(rows),
        "given": Model(1 - np.eye(len(WORDS)), WORDS, "precomputed"),
    }
    with pytest.warns(UserWarning, match="'(foreign|given)' has no score") as warned:
        found = extrinsic(models, [write_task("tagging"), write_task("subjectivity")])
    assert found.score.tolist()[:4] == [1] * 4 and found.score[4:].isna().all()
    assert len(warned) == 4 and found.coverage.tolist() == [1] * 4 + [0] * 4


def write_model(broken=None):
    lines = (
        f"{word} {' '.join(map(str, row[:-1]))} {'1.x' if word == broken else row[-1]}\n"
        for word, row in zip(WORDS, vectors(), strict=True)
    )
    Path("model.txt").write_text("".join(lines))


def test_faults_show_before_any_training(monkeypatch):
    monkeypatch.setattr(scoring.Scorer, "run", None)
    line = write_task("subjectivity")
    write_model(broken="thing25")
    with pytest.raises(ValueError, match=r"model.txt.*line 106"):
        extrinsic({"good": GOOD, "broken": "model.txt"}, [line], out="out.csv")
    Path("taken.csv").touch()
    for keywords, message in [
        ({"out": "taken.csv"}, "force"),
        ({"out": line[2], "force": True}, "input"),
        ({"epochs": 0}, "epochs cannot be 0"),
        ({"device": "tpu"}, "device cannot be"),
    ]:
        with pytest.raises(ValueError, match=message):
            extrinsic({"good": GOOD}, [line], **keywords)
    assert not list(Path().glob("out*"))


def test_a_stopped_run_leaves_no_output_and_resumes(monkeypatch):
    tasks = [write_task("subjectivity"), write_task("sentiment", 40)]
    whole = extrinsic({"noise": NOISE}, tasks, epochs=1)

    def interrupt(*_):
        raise KeyboardInterrupt

    def wait_until_stopped(_problem, _vectors, tracker, *_):
        tracker.stop.wait()
        tracker.check()

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt, match="out.csv.partial"):
        patch.setattr(scoring, "train_network", wait_until_stopped)
        patch.setattr(scoring._log, "info", lambda text, *_: " on " in text and interrupt())
        extrinsic({"noise": NOISE}, tasks, epochs=1, out="out.csv")
    assert [path.name for path in Path().glob("*out*")] == ["out.csv.partial"]
    kept = Path("out.csv.partial").read_text() + '\n{"cut'

    Path("out.csv.partial").write_text(kept)
    assert extrinsic({"noise": GOOD}, tasks[:1], out="out.csv").score[0] == 1
    Path("out.csv.partial").write_text(kept)
    monkeypatch.setattr(scoring, "train_regression", None)
    resumed = extrinsic({"noise": NOISE}, tasks, epochs=1, out="out.csv", force=True)
    pd.testing.assert_frame_equal(resumed, whole)
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), whole, check_dtype=False)
    assert not Path("out.csv.partial").exists()


def test_the_command(command):
    write_model()
    Path("list.txt").write_text("-mine,model.txt\n")
    Path("more.txt").write_text("centred,model.txt,center=mean\n")
    Path("tasks.txt").write_text(",".join(write_task("subjectivity")) + ",name=short\n")
    said = command("extrinsic", "--models", "list.txt", "more.txt", "--tasks", "tasks.txt")
    assert "centred     1.000    100.0%" in said
    header, row, _ = Path("scores.csv").read_text().splitlines()
    assert header == "model,dataset,task,metric,score,coverage,baseline"
    assert row.startswith("'-mine,short,subjectivity,accuracy,1,1,0.")
