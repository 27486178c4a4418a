"""Writes simulated ratings and models into this folder, and what rsatoolbox 0.3.2 finds in them.

rsatoolbox is handed the draws that rsa-gpu makes, so the two must agree replicate by replicate.
"""

import json
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import numpy as np
from rsatoolbox import inference
from rsatoolbox.model import ModelFixed
from rsatoolbox.rdm import RDMs
from rsatoolbox.util.inference_util import all_tests
from scipy import stats
from scipy.spatial.distance import pdist

HERE = Path(__file__).parent
ITEMS, RATERS, REPLICATES = 24, 8, 200
MASK = 2**64 - 1


def split_mix(state):
    while True:
        bits = state = (state + 0x9E3779B97F4A7C15) & MASK
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
        yield bits ^ bits >> 31


def mixed(state):
    return next(split_mix(state))


def draws(seed, replicate, count):
    numbers = split_mix(mixed(mixed(~seed & MASK) ^ replicate))
    return np.array([next(numbers) % count for _ in range(count)])


def seed_of_sample(words):
    seed = mixed(0)
    for word in words:
        fnv = 0xCBF29CE484222325
        for byte in word.encode():
            fnv = (fnv ^ byte) * 0x100000001B3 & MASK
        seed = mixed(seed ^ fnv)
    return seed


def tests_of(result, fixed):
    """rsatoolbox tests the replicates' mean, and rsa-gpu the observed one."""
    means, ceiling = fixed.get_means(), np.array(fixed.noise_ceiling)
    pairs, zero, noise = all_tests(
        means[None],
        ceiling,
        "t-test",
        result.model_var,
        result.diff_var,
        result.noise_ceil_var,
        result.dof,
    )
    p = pairs[np.triu_indices(len(means), 1)]
    found = {"df": result.dof, "ceiling": ceiling, "mean": means, "se": result.get_sem()}
    found |= {"p_zero": zero, "p_ceiling": noise, "p": p, "p_fdr": stats.false_discovery_control(p)}
    return {name: np.asarray(value).tolist() for name, value in found.items()}


def main():
    assert version("rsatoolbox") == "0.3.2"
    random = np.random.default_rng(1)
    words = [f"item{i}" for i in range(ITEMS)]
    truth = random.standard_normal((ITEMS, 3))

    def view(noise):
        return (truth + noise * random.standard_normal(truth.shape)).round(2)

    ratings = np.array([pdist(view(noise)) for noise in np.linspace(0.5, 1.1, RATERS)]).round()
    np.savetxt(HERE / "ratings.csv", ratings, "%d", ",")
    (HERE / "items.txt").write_text("".join(f"{word}\n" for word in words))
    (HERE / "all.txt").write_text(",".join(words) + "\n")
    models, lines = [], []
    for name, noise in {"good": 0.5, "fair": 0.8, "poor": 3}.items():
        rows = view(noise)
        text = [
            f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, rows, strict=True)
        ]
        (HERE / f"{name}.vec").write_text("".join(text))
        lines.append(f"{name},{name}.vec,geometry=euclidean\n")
        models.append(ModelFixed(name, pdist(rows.astype(np.float32))))
    lines.append("raters,ratings.csv,vocab=items.txt,geometry=precomputed\n")
    (HERE / "list.txt").write_text("".join(lines))

    of_raters = [draws(0, i, RATERS) for i in range(REPLICATES)]
    of_words = [draws(seed_of_sample(words), i, ITEMS) for i in range(REPLICATES)]
    in_turn = [some for both in zip(of_raters, of_words, strict=True) for some in both]
    raters, first = RDMs(ratings), RDMs(ratings[:1])
    with mock.patch("numpy.random.randint", side_effect=in_turn):
        dual = inference.eval_dual_bootstrap(models, raters, "spearman", N=REPLICATES)
    with mock.patch("numpy.random.randint", side_effect=of_words):
        alone = inference.eval_bootstrap_pattern(models, first, method="spearman", N=REPLICATES)
    fixed = inference.eval_fixed(models, raters, method="spearman")
    found = {
        "dual": tests_of(dual, fixed),
        "fixed": tests_of(fixed, fixed),
        "first": tests_of(alone, inference.eval_fixed(models, first, method="spearman")),
        "spearman_se": alone.evaluations.std(axis=0, ddof=1).tolist(),
    }
    (HERE / "expected.json").write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main()
