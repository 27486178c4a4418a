import json

import pandas as pd
import pytest
from scipy import stats

import rsa_gpu


@pytest.fixture
def tables(rng):
    kinds = {"a": 0, "b": 1, "c": 0.1}
    factors = pd.DataFrame(
        [(f"={kind}{i}", kind, 100 * (1 + i % 2)) for kind in kinds for i in range(4)],
        columns=["model", "type", "size"],
    )
    rows = [
        (model, f"{task}{i}", task, "accuracy", kinds[kind] + rng.random())
        for model, kind, _ in factors.values
        for task in ("synonymy", "tagging")
        for i in range(3)
    ]
    return pd.DataFrame(rows, columns=["model", "dataset", "task", "metric", "score"]), factors


def test_frames_give_what_the_command_gives_of_files(tables, command, tmp_path):
    scores, factors = tables
    scores.to_csv("scores.csv")
    factors.to_csv("factors.csv", index=False)
    printed = command("factors", "scores.csv", "--factors", "factors.csv", "--json")
    found = rsa_gpu.factors([scores[:30], scores[30:]], factors.set_index("model"), out="page")
    assert found == json.loads(printed) == rsa_gpu.factors("scores.csv", tmp_path / "factors.csv")
    assert "<svg" in (tmp_path / "page/index.html").read_text()
    assert [child["levels"] for child in found["tree"]["children"]] == [["b"], ["a", "c"]]


def test_a_tasks_test_is_scipys(tables):
    scores, factors = tables
    own = scores.query("task == 'tagging'").merge(factors)
    ranks = own.groupby("dataset")["score"].rank(ascending=False)
    expected = stats.kruskal(*(group for _, group in ranks.groupby(own["type"])))
    found = rsa_gpu.factors(scores, factors)["tasks"]["extrinsic"]["type"]["pooled"]
    assert (found["H"], found["p"]) == pytest.approx(tuple(expected), rel=1e-12)


def test_options_and_their_errors(tables):
    assert rsa_gpu.factors(*tables, min_gain=0.99)["tree"]["r2"] == 0
    for keywords, message in [({"min_gain": 2}, "min_gain"), ({"metric": ["f1"]}, "accuracy")]:
        with pytest.raises(ValueError, match=message):
            rsa_gpu.factors(*tables, **keywords)
    with pytest.raises(ValueError, match="path or a DataFrame"):
        rsa_gpu.factors({"a": 1}, tables[1])
