"""rsa-gpu train"""

import argparse
import shlex
from pathlib import Path

from .designs import FAMILIES

_EXAMPLE = f"""models:
  FAMILY.CONTEXT.DIMENSIONS, as SVD.w2.300; but PPMI.w2, LSA.300 and LDA.300
  families: {", ".join(family.name for family in FAMILIES)}
  contexts: wN for N words on each side; for PPMI, SVD and SGNS also synf and synt
  sets: paper (44), paper-unparsed (34 without syntax), paper-rsa (24 of its RSA)

example:
  rsa-gpu train corpus.conllu --lowercase --models SVD.w2.300,SGNS.synt.300 --out out
  rsa-gpu --config out/study.toml

Finished models are skipped when the command is run again."""


def _declare(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s CORPUS... --out DIR [options]"
    parser.epilog = _EXAMPLE
    parser.add_argument("corpus", metavar="CORPUS", nargs="+", help="files, as lexicon reads them")

    add = parser.add_argument_group("corpus").add_argument
    add("--min-count", metavar="N", type=int, help="leave out rarer words (default: 100)")
    add("--lowercase", action="store_true", help="lower-case the words, as the paper did")
    add("--format", metavar="NAME", help="of the files (default: by each one's content)")
    add("--documents", metavar="UNIT", help="marked, sentence, paragraph or file, as for count")
    add("--dependency-columns", metavar="HEAD:RELATION", help="of vertical files, from 1")
    add("--enhanced", action="store_true", help="add enhanced dependencies, as the paper did")

    add = parser.add_argument_group("training").add_argument
    add("--models", metavar="LIST", action="append", help="names and sets (default: paper)")
    add(
        "--subsample",
        metavar="T",
        type=float,
        help="thin out words above this share of the corpus; 0 keeps all (default: 1e-5, or the "
        "share of 100 tokens if that is more)",
    )
    add(
        "--min-context-count",
        metavar="N",
        type=int,
        help="leave out rarer typed contexts (default: 5 x --min-count + 1)",
    )
    add("--epochs", metavar="N", type=int, help="passes (default: 5; for GloVe, 25)")
    add("--seed", metavar="N", type=int, help="the same seed gives the same models (default: 0)")
    add("--workers", metavar="N", type=int, help="threads a model; only 1 repeats (default: 1)")
    add("--threads", metavar="N", type=int, help="for counting (default: every core)")
    add("--memory", metavar="SIZE", help="for counting, such as 8G (default: half of all)")

    add = parser.add_argument_group("output").add_argument
    add("--out", metavar="DIR", required=True, help="for the models and a study's files")
    add("--force", action="store_true", help="replace models of other settings or another corpus")


def main(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    _declare(parser)
    options = parser.parse_intermixed_args(arguments)
    from .function import train  # Only now, so that the help comes at once.

    options.models = options.models or "paper"
    train(**vars(options))
    if not options.quiet:
        study = shlex.quote(str(Path(options.out, "study.toml")))
        print(f"{Path(options.out, 'list.txt')} lists the models. Next: rsa-gpu --config {study}")
