"""rsa-gpu embed"""

import argparse
from pathlib import Path

from .recipe import CENTERS, DTYPES, POOLINGS

_EXAMPLE = """example:
  rsa-gpu embed google-bert/bert-base-uncased --corpus corpus.txt \\
      --words-from rsa.h5 --out bert
  rsa-gpu --models list.txt bert/list.txt --samples-from rsa.h5 --out layers.h5

A run that was stopped or killed resumes when the same command is run again."""


def _declare(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL (--corpus FILE... | --items FILE) --out DIR [options]"
    parser.epilog = _EXAMPLE
    parser.add_argument("model", metavar="MODEL", help="its name on the hub, or its folder")

    add = parser.add_argument_group("what to embed").add_argument
    add("--corpus", metavar="FILE", nargs="+", action="extend", help="as lexicon reads them")
    add("--format", metavar="NAME", help="of the corpus (default: by each file's content)")
    add("--words", metavar="FILE", help="one a line (default: all of the corpus)")
    add("--words-from", metavar="RESULT", help="the words of that study's samples")
    add("--min-count", metavar="N", type=int, help="of all the corpus's words, none rarer")
    add("--lowercase", action="store_const", const=True, help="find words whatever their case")
    add("--items", metavar="FILE", help="sentences or stimuli to embed whole, one a line")

    add = parser.add_argument_group("recipe").add_argument
    add(
        "--layers",
        metavar="LIST",
        action="append",
        help="numbers from 0, the input; F4 or L4 for the sum of the first or last four; L for "
        "the last; or all (default: F4,L4,L)",
    )
    add("--contexts", metavar="N", type=int, help="sentences a word; 0: words alone (default: 10)")
    add("--length", metavar="LOW:HIGH", help="tokens in a sentence (default: 4:21)")
    add("--seed", metavar="N", type=int, help="for the draw of sentences (default: 0)")
    add("--pooling", choices=POOLINGS, help="of the pieces (default: sum; for items, mean)")

    add = parser.add_argument_group("network").add_argument
    add("--revision", metavar="NAME", help="a branch, tag or commit on the hub")
    add("--trust-remote-code", action="store_true", help="run the model's own Python code")
    add("--dtype", choices=DTYPES, help="of its arithmetic (default: float32)")
    add("--device", metavar="NAME", help="auto, cpu, cuda or cuda:N (default: auto)")
    add("--threads", metavar="N", type=int, help="of the CPU (default: PyTorch's)")
    add("--batch", metavar="N", type=int, help="pieces at once (default: 1024; on a GPU, 8192)")

    add = parser.add_argument_group("output").add_argument
    add("--out", metavar="DIR", required=True, help="for LAYER.npy, words.txt and list.txt")
    add("--name", metavar="NAME", help="of the group, and before each layer's (default: DIR's)")
    add("--center", choices=CENTERS, help="that field for each layer in list.txt")
    add("--force", action="store_true", help="replace the vectors of another run")


def main(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    _declare(parser)
    options = parser.parse_args(arguments)
    from .function import embed  # Only now, so that the help comes at once.

    layers = embed(**vars(options))
    if not options.quiet:
        rows = len(layers.record["contexts"])
        print(f"{Path(options.out, 'list.txt')} lists {', '.join(layers)}, of {rows} rows each")
