import base64
import io
import re

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import rsa_gpu


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture
def found(listed):
    options = {"lexicon": "counts.tsv", "per_word": True, "measures": "cka", "samples": 1}
    buckets = {"high-x": "rank:1-60", "low-x": "rank:61-120"}
    return rsa_gpu.study(listed, buckets, sample_size=60, **options)


def test_correlations_and_their_tree(found):
    ax = rsa_gpu.plot(found, bucket="low-x", measure="cka", order="bucket")
    order = [label.get_text() for label in ax.get_yticklabels()]
    means = found["low-x"].cka_mean.sel(model_a=order, model_b=order).values
    above = means[np.triu_indices(4, 1)]
    np.testing.assert_allclose([float(text.get_text()) for text in ax.texts], above, atol=0.005)
    heights = [line[:, 0].max() for line in ax.child_axes[0].collections[0].get_segments()]
    np.testing.assert_allclose(heights, linkage(1 - above, "average")[:, 2])


def test_a_map_of_three_models_keeps_their_distances(arrays):
    del arrays["d"]
    one = rsa_gpu.compare(arrays)
    points = rsa_gpu.plot(one, "map").collections[0].get_offsets()
    expected = np.sqrt(2 - 2 * squareform(one.spearman.values, checks=False))
    np.testing.assert_allclose(pdist(points), expected, atol=1e-9)


def test_spread_frequency_and_words(found):
    _, (left, middle, right) = pyplot.subplots(1, 3)
    means = rsa_gpu.summary(found, "spearman").groupby("bucket")["mean"]
    assert rsa_gpu.plot(found, "spread", ax=left) is left
    assert sorted(left.collections[0].get_offsets()[:, 0]) == sorted(means.get_group("high-x"))
    line = rsa_gpu.plot(found, "frequency", ax=middle).lines[0]
    np.testing.assert_allclose(line.get_ydata(), means.mean()[["low-x", "high-x"]])
    np.testing.assert_allclose(line.get_xdata()[0], found["low-x"].median_count)
    dots = rsa_gpu.plot(found, "words", bucket="high-x", ax=right).collections[0].get_offsets()
    words = rsa_gpu.summary(found, words=True).query("bucket == 'high-x'")
    np.testing.assert_allclose(dots, words[["count", "mean"]].to_numpy(float))


@pytest.mark.parametrize("count", [2, 40])
def test_odd_names_and_missing_values_are_drawn(rng, count):
    models = {f"$\\x{i}$": rng.standard_normal((20, 3)) for i in range(count)}
    with pytest.warns(UserWarning, match="flat"):
        one = rsa_gpu.compare(models | {"flat": np.ones((20, 3))})
    ax = rsa_gpu.plot(one)
    ax.figure.canvas.draw()
    assert ax.get_yticklabels()[-1].get_text() == "flat"


@pytest.fixture
def layered(rng):
    shared = rng.standard_normal((240, 6))
    names = [f"{group}.layer{i}" for group in ("one", "two") for i in range(3)]
    names += ["static.x", "brain.s1", "brain.s2", "brain.s3"]
    models = {
        name: rsa_gpu.Model(shared + rng.standard_normal((240, 6)), group=name.split(".")[0])
        for name in names
    }
    buckets = {"high-x": "rank:1-120", "low-x": "rank:121-240"}
    return rsa_gpu.study(models, buckets, samples=4, sample_size=30, target="brain", bootstrap=200)


def _ends(container):
    """Of each error bar, as [bar, end, x or y]."""
    return np.array(container.lines[2][0].get_segments())


def test_layers_and_groups_share_their_colours(layered):
    means = layered["low-x"].spearman_mean.values
    (first,) = rsa_gpu.plot(layered, "layers", bucket="low-x", layers=["two", "one"]).images
    np.testing.assert_allclose(first.get_array(), means[3:6, :3])
    (second,) = rsa_gpu.plot(layered, "groups", bucket="high-x").images
    assert first.get_clim() == second.get_clim()
    table = rsa_gpu.summary(layered, groups=True).set_index(["bucket", "group_a", "group_b"])
    assert second.get_array()[1, 0] == table["mean"]["high-x", "one", "two"]
    (third,) = rsa_gpu.plot(layered, "layers", bucket="low-x", scale=(-0.25, 0.5)).images
    assert third.get_clim() == (-0.25, 0.5)


def test_error_bars_are_students_over_the_samples(layered):
    def interval(values):
        return stats.ttest_1samp(values, 0).confidence_interval()

    rho = layered["low-x"].spearman.values
    curve = rsa_gpu.plot(layered, "curve", bucket="low-x", layers="two", against="one")
    expected = interval(rho[:, 3:6, :3].mean(2))
    np.testing.assert_allclose(_ends(curve.containers[0])[..., 1].T, expected)
    bars = _ends(rsa_gpu.plot(layered, "frequency").containers[0])
    np.testing.assert_allclose(bars[1, :, 1], interval(rho[:, *np.triu_indices(10, 1)].mean(1)))


def test_the_target_with_its_ceiling(layered):
    target = rsa_gpu.summary(layered, json=True)["target"]["low-x"]
    scores = [score["mean"] for score in target["models"].values()]
    band, *bars = rsa_gpu.plot(layered, "target", bucket="low-x", order="list").patches
    np.testing.assert_allclose([bar.get_width() for bar in bars], scores)
    np.testing.assert_allclose(band.get_bbox().intervalx, target["ceiling"])
    curve = rsa_gpu.plot(layered, "curve", bucket="low-x")
    np.testing.assert_allclose(curve.lines[0].get_ydata().astype(float), scores[:3])
    np.testing.assert_allclose(curve.patches[0].get_bbox().intervaly, target["ceiling"])


def test_a_reports_image_has_the_colours_of_the_plot(rng, tmp_path):
    one = rsa_gpu.compare({f"m{i}": rng.standard_normal((12, 3)) for i in range(60)})
    options = {"order": "list", "scale": (-0.5, 1)}
    page = rsa_gpu.report(one, tmp_path / "report", no_csv=True, **options)
    assert not list(page.parent.glob("*.csv"))
    (figure,) = page.parent.glob("*correlations*")
    png = base64.b64decode(re.search('base64,([^"]*)', figure.read_text())[1], validate=True)
    (image,) = rsa_gpu.plot(one, **options).images
    expected = image.to_rgba(one.spearman.values).repeat(8, 0).repeat(8, 1)
    np.testing.assert_allclose(pyplot.imread(io.BytesIO(png)), expected, atol=1e-6)


def test_what_cannot_be_drawn(found, arrays):
    two = rsa_gpu.compare([arrays["a"], arrays["b"]])
    for result, keywords, message in [
        (found, {}, "high-x.*low-x"),
        (found, {"bucket": "x"}, "high-x.*low-x"),
        (found, {"figure": "pie"}, "correlations"),
        (found, {"figure": "spread", "measure": "knn"}, "knn"),
        (found, {"figure": "words", "bucket": "low-x", "measure": "cka"}, "rho alone"),
        (two, {"figure": "layers"}, "needs layers"),
        (two, {"figure": "groups"}, "no groups"),
        (two, {"figure": "target"}, "no target"),
        (two, {"order": "size"}, "tree, list or bucket"),
        (two, {"figure": "map"}, "three models"),
        (two, {"figure": "frequency"}, "two buckets"),
        (two, {"figure": "words"}, "per_word"),
    ]:
        with pytest.raises(ValueError, match=message):
            rsa_gpu.plot(result, **keywords)
