"""The bootstrap and targets."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats
from scipy.spatial.distance import pdist

import rsa_gpu
from rsa_gpu import Model

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def models(arrays, rng):
    people = [pdist(arrays["a"] + 2 * rng.standard_normal((120, 8))) for _ in range(4)]
    return arrays | {"people": Model(np.array(people), geometry="precomputed")}


@pytest.mark.parametrize("view", ["target", "differences"])
def test_the_tables_are_the_commands(models, command, view):
    found = rsa_gpu.study(
        models, samples=2, sample_size=30, target="people", bootstrap=200, out="rsa.h5"
    )
    printed = command("summary", "rsa.h5", f"--{view}", "--csv")
    table = rsa_gpu.summary(found, **{view: True})
    pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(printed)), check_dtype=False)
    xr.testing.assert_equal(rsa_gpu.open_result("rsa.h5"), found)
    assert found["all"].target_replicates.dims == ("sample", "resampled", "replicate", "scored")


def test_scores_follow_a_selection_of_models(models):
    found = rsa_gpu.compare(models, target="people", bootstrap=200)
    assert found.spearman_se.sel(model_a="a", model_b="b") > 0
    scores = rsa_gpu.summary(found, target=True).set_index("model")
    some = ["people.3", "c", "people.0", "people.1", "people.2", "a"]
    chosen = rsa_gpu.summary(found.sel(model_a=some, model_b=some), target=True).set_index("model")
    pd.testing.assert_frame_equal(chosen, scores.loc[["c", "a"]])
    method = rsa_gpu.summary(found.sel(model_a=some, model_b=some), json=True)["method"]
    assert list(method["geometries"].values())[:2] == ["precomputed", "cosine"]
    with pytest.raises(ValueError, match="lost some of its models"):
        rsa_gpu.summary(found.sel(model_a=some[1:], model_b=some[1:]), target=True)


def test_without_a_bootstrap_errors_are_over_samples_and_members(models):
    found = rsa_gpu.study(models, samples=5, sample_size=20, target="people")
    rho = found["all"].spearman.values[:, :4, 4:]
    by_sample, by_member = rho.mean(axis=2), rho.mean(axis=0).T
    rest = rho - by_sample[..., None] - by_member.T + rho.mean(axis=(0, 2))[:, None]
    of_samples, of_members = stats.sem(by_sample) ** 2, stats.sem(by_member) ** 2
    two_way = of_samples + of_members - (rest**2).sum(axis=(0, 2)) / (4 * 3) / 20
    most = by_sample.var(axis=0) / 5 + by_member.var(axis=0) / 4 + rest.var(axis=(0, 2)) / 20
    expected = np.minimum(most, np.max([two_way, of_samples, of_members], axis=0))
    table = rsa_gpu.summary(found, target=True)
    np.testing.assert_allclose(table.se**2, expected, rtol=1e-9)
    assert (table.df == 3).all()


def test_a_target_alone_has_a_ceiling(models):
    found = rsa_gpu.compare({"people": models["people"]}, target="people", bootstrap=200)
    lower, upper = rsa_gpu.summary(found, json=True)["target"]["all"]["ceiling"]
    assert 0 < lower < upper < 1
    assert rsa_gpu.summary(found, target=True).empty


def test_the_worked_page_prints_what_it_shows(tmp_path):
    page = (DOCS / "subjects.md").read_text("utf-8")
    commands, shown = re.findall(r"```(?:sh|text)\n(.*?)```", page, re.DOTALL)
    (tmp_path / "docs").symlink_to(DOCS)
    programs = 'python() { "$PYTHON" "$@"; }; rsa-gpu() { python -m rsa_gpu "$@"; }\n'
    done = subprocess.run(
        ["bash", "-ec", programs + commands],
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert set(shown.splitlines()) <= set(done.stdout.splitlines())
