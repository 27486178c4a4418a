"""What the next commands read: the list of models, their factors and a study's settings."""

import json
from collections.abc import Sequence

from .corpus import SAMPLE_SIZES, Corpus
from .designs import Design

_PAPER_BUCKETS = 10


def _sampling(corpus: Corpus) -> tuple[int, list[str]]:
    """The largest sample that leaves the most buckets, and those."""
    filled = {
        size: [bucket for bucket, words in pools.items() if words >= size]
        for size, pools in corpus.pools.items()
    }
    size = max(SAMPLE_SIZES, key=lambda size: len(filled[size]))
    return (size, filled[size]) if filled[size] else (len(corpus.words), ["all"])


def _study(corpus: Corpus) -> str:
    size, buckets = _sampling(corpus)
    return f"""\
models = "list.txt"
lexicon = "lexicon.tsv"

# Those of the paper's ten buckets that this corpus can fill.
bucket = {json.dumps(["paper"] if len(buckets) == _PAPER_BUCKETS else buckets)}

# The paper has "100:500" and 1000.
low-count = "{corpus.low_count[0]}:{corpus.low_count[1]}"
sample-size = {size}
"""


def study_files(designs: Sequence[Design], corpus: Corpus) -> dict[str, bytes]:
    factors = (f"{d.name},{d.family.name},{d.context_level},{d.dimensions}\n" for d in designs)
    return {
        "list.txt": "".join(f"{d.name},{d.file}\n" for d in designs).encode(),
        "factors.csv": "".join(["model,family,context,dimensions\n", *factors]).encode(),
        "lexicon.tsv": corpus.lexicon.read_bytes(),
        "study.toml": _study(corpus).encode(),
    }
