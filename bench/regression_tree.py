"""Checks the tree of `rsa-gpu factors` against R's rpart, on random studies of the paper's size.

It needs Rscript, and Debian's r-cran-rpart. Two trees agree if they put the same ranks into the
same leaves. rpart prunes by a shortcut, so where they differ, ours must be the better by rpart's
own criterion: R squared, less cp for each split.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

MODELS, DATASETS, CP = 44, 33, 0.01
LEVELS = {"type": 10, "context": 5, "size": 3}
RPART = f"""
for (folder in commandArgs(TRUE)) {{
  d <- merge(read.csv(file.path(folder, "scores.csv")),
             read.csv(file.path(folder, "factors.csv"), stringsAsFactors = TRUE))
  d$rank <- ave(-d$score, d$dataset, FUN = rank)
  tree <- rpart::rpart(rank ~ {" + ".join(LEVELS)}, d, cp = {CP}, xval = 0)
  leaves <- subset(tree$frame, var == "<leaf>")
  cat(format(c(1 - sum(leaves$dev) / tree$frame$dev[1], rbind(leaves$n, leaves$yval)), digits = 15),
      "\\n")
}}
"""


def write_study(folder: Path, random: np.random.Generator) -> None:
    """Each level has an effect, as has each type in each context. Rounding makes ties."""
    levels = [random.integers(count, size=MODELS) for count in LEVELS.values()]
    quality = random.normal(0, 0.5, (LEVELS["type"], LEVELS["context"]))[levels[0], levels[1]]
    for own in levels:
        quality += random.normal(0, random.random(), own.max() + 1)[own]
    scores = (quality + random.normal(0, random.uniform(0.2, 2), (DATASETS, MODELS))).round(1)
    factors = [[f"m{m}", *(f"level{own[m]}" for own in levels)] for m in range(MODELS)]
    rows = [[f"m{m}", f"set{d}", score] for (d, m), score in np.ndenumerate(scores)]
    folder.mkdir()
    with open(folder / "factors.csv", "w") as file:
        csv.writer(file).writerows([["model", *LEVELS], *factors])
    with open(folder / "scores.csv", "w") as file:
        csv.writer(file).writerows([["model", "dataset", "score"], *rows])


def leaves_of(node: dict[str, Any]) -> list[tuple[float, float]]:
    if "children" not in node:
        return [(node["n"], node["mean_rank"])]
    return [leaf for child in node["children"] for leaf in leaves_of(child)]


def output_of(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE
    ).stdout.decode()


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.regression_tree", description=__doc__)
    parser.add_argument("--program", default="build/rsa-gpu")
    parser.add_argument("--studies", type=int, default=100)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    same = 0
    with tempfile.TemporaryDirectory() as top:
        folders = [Path(top, str(i)) for i in range(options.studies)]
        for folder in folders:
            write_study(folder, random)
        Path(top, "fit.R").write_text(RPART)
        lines = output_of("Rscript", Path(top, "fit.R"), *folders).splitlines()
        for folder, line in zip(folders, lines, strict=True):
            r2, *numbers = map(float, line.split())
            theirs = sorted(zip(numbers[::2], numbers[1::2], strict=True))
            files = [folder / "scores.csv", "--factors", folder / "factors.csv"]
            tree = json.loads(output_of(options.program, "factors", *files, "--json"))["tree"]
            ours = sorted(leaves_of(tree))
            if len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=1e-12, atol=0):
                same += 1
            elif tree["r2"] - CP * len(ours) <= r2 - CP * len(theirs):
                sys.exit(f"study {folder.name}: rpart has the leaves {theirs}, and we {ours}")
    print(f"{same} of {options.studies} trees are rpart's; {options.studies - same} are better")


if __name__ == "__main__":
    main()
