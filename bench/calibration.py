"""Simulates experiments, and counts how often --target's tests reject a true hypothesis.

Each experiment draws new items and subjects. A subject's RDM mixes those of two sets of features,
by weights of the subject's own, and adds noise to each item and each pair. The models are:

  a, b       one set each, so neither is better;
  unrelated  a third set, which no subject knows;
  mixed      dot products of a fourth, which subjects follow or oppose, and a lone one ignores;
  pooled     the summed ranks of further subjects, one fewer, which is as good as the lower ceiling.

An interval covers if it holds a's mean over all the experiments.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from bench import program, subjects
from bench.peers.rows import Floats

DESIGNS = [(92, 1), (40, 10), (92, 20)]  # Items and subjects.


def experiment(
    random: np.random.Generator, items: int, count: int
) -> tuple[dict[str, Floats], Floats]:
    models = {name: subjects.distances(random, items, 3) for name in ["a", "b", "unrelated"]}
    # These cells are as likely to be negated, so following and opposing them cancel out.
    features = random.standard_normal((items, 3))
    models["mixed"] = (features @ features.T)[np.triu_indices(items, 1)] / np.sqrt(3)

    def subject() -> Floats:
        # One subject stands for no others, so has the mean weights.
        a, b, mixed = np.array([1, 1, 0]) + (count > 1) * 0.4 * random.standard_normal(3)
        own = subjects.distances(random, items, 3) + 0.5 * random.standard_normal(len(models["a"]))
        rdm: Floats = a * models["a"] + b * models["b"] + mixed * models["mixed"] + own
        return rdm

    if count > 1:
        models["pooled"] = stats.rankdata([subject() for _ in range(count - 1)], axis=1).sum(axis=0)
    return models, np.array([subject() for _ in range(count)])


def simulate(items: int, count: int, options: argparse.Namespace) -> list[Any]:
    random = np.random.default_rng([options.seed, items, count])
    found = []
    with tempfile.TemporaryDirectory() as name:
        for _ in range(options.experiments):
            subjects.write(Path(name), items, *experiment(random, items, count))
            subjects.run(Path(name), options)
            found.append(subjects.scores(Path(name), options))
    return found


def rejected(p: list[float]) -> str:
    return f"{np.mean(np.array(p) <= 0.05):.1%}"


def main() -> None:
    parser = program.option_parser("calibration", __doc__)
    parser.add_argument("--experiments", type=int, default=1000)
    parser.add_argument("--replicates", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| items | subjects | a = b | mixed = 0 | unrelated = 0 | pooled = ceiling | a covered |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for items, count in DESIGNS:
        found = simulate(items, count, options)
        models = [one["models"] for one in found]
        truth = np.mean([of["a"]["mean"] for of in models])
        cells = [
            rejected([one["pairs"][0]["p"] for one in found]),
            rejected([of["mixed"]["p_zero"] for of in models]),
            rejected([of["unrelated"]["p_zero"] for of in models]),
            rejected([of["pooled"]["p_ceiling"] for of in models]) if count > 1 else "-",
            f"{np.mean([of['a']['ci'][0] <= truth <= of['a']['ci'][1] for of in models]):.1%}",
        ]
        print(f"| {items} | {count} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
