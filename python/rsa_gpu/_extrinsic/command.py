"""rsa-gpu extrinsic"""

import argparse

from .tasks import TASKS

_EXAMPLE = f"""task list:
  A line is task,train,test, and then any of name=, dev=, column=, text=,
  hypothesis= and tokenized=. A share such as 25% in the test's place draws it
  from train. The tasks:
  {", ".join(TASKS)}

example:
  echo tagging,en_ewt-ud-train.conllu,en_ewt-ud-test.conllu > tasks.txt
  rsa-gpu extrinsic --models list.txt --tasks tasks.txt --out scores.csv

A run that was stopped or killed resumes when the same command is run again."""


def _declare(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --models LIST... --tasks LIST [options]"
    parser.epilog = _EXAMPLE

    add = parser.add_argument_group("input").add_argument
    add("--models", metavar="LIST", nargs="+", required=True, help="as a study's")
    add("--tasks", metavar="LIST", required=True, help="one dataset a line: see below")
    add("--keep-case", action="store_true", help="match words only in the same case")
    add("--keep-scale", action="store_true", help="do not give all models one mean length")
    add("--accept-row-count", action="store_true", help="read a model whose header miscounts")

    add = parser.add_argument_group("training").add_argument
    add("--seed", metavar="N", type=int, help="of splits, weights and order (default: 0)")
    add("--epochs", metavar="N", type=int, help="the most of a network (default: the paper's)")
    add("--device", metavar="NAME", help="auto, cpu, cuda or cuda:N (default: auto)")
    add("--threads", metavar="N", type=int, help="classifiers at once (default: cores, up to 8)")

    add = parser.add_argument_group("output").add_argument
    add("--out", metavar="FILE", default="scores.csv", help="the scores (default: %(default)s)")
    add("--force", action="store_true", help="replace it if it exists")


def main(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    _declare(parser)
    options = parser.parse_args(arguments)
    from .function import extrinsic  # Only now, so that the help comes at once.

    options.models, *options.lists = options.models
    scores = extrinsic(**vars(options))
    if options.quiet:
        return
    for (name, task, metric), rows in scores.groupby(["dataset", "task", "metric"], sort=False):
        print(f"{name} ({task}), where the commonest label scores {rows.baseline.iloc[0]:.3f}:")
        width = max(len("model"), *map(len, rows.model))
        print(f"  {'model':{width}}  {metric}  coverage")
        for row in rows.itertuples():
            score = f"{row.score:.3f}".replace("nan", "-")
            print(f"  {row.model:{width}}  {score:>{len(metric)}}  {row.coverage:8.1%}")
        print()
    print(f"Wrote {options.out} and {options.out}.json")
