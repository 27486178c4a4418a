"""Times rsa_gpu.embed beside a plain loop of one forward pass for each word and sentence.

embed is timed as a whole call, which loads the model and reads the corpus. The loop gets the model
loaded and its sentences drawn. Both must give the same vectors.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

import rsa_gpu
from rsa_gpu._job import run

_T = TypeVar("_T")


def drawn_sentences(corpus: str, words: list[str]) -> dict[str, list[list[str]]]:
    """Those that embed draws by default."""
    recipe: dict[str, Any] = {"contexts": 10, "length": [4, 21], "seed": 0, "min_count": 1}
    files = [corpus.encode()]
    drawn = run("draw_contexts", files=files, format=None, words=words, lowercase=True, **recipe)
    sentences = defaultdict(list)
    for start, end in pairwise(drawn["starts"]):
        tokens = [drawn["spellings"][token] for token in drawn["tokens"][start:end]]
        for owner in set(drawn["owners"][start:end]) - {-1}:
            sentences[words[owner]].append(tokens)
    return sentences


class PlainLoop:
    def __init__(self, name: str, device: str) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        self.model = transformers.AutoModel.from_pretrained(name).eval().to(device)
        self.bos = [self.tokenizer.bos_token_id] * (self.model.config.model_type == "gpt2")

    def in_sentence(self, word: str, tokens: list[str]) -> NDArray[np.float32]:
        """F4, L4 and L."""
        encoded = self.tokenizer(tokens, is_split_into_words=True)
        ids = torch.tensor([self.bos + encoded["input_ids"]], device=self.model.device)
        with torch.inference_mode():
            states = torch.cat(self.model(ids, output_hidden_states=True).hidden_states)
        places = [place for place, token in enumerate(tokens) if token.lower() == word]
        pieces = [False] * len(self.bos) + [owner in places for owner in encoded.word_ids()]
        layers = states[:, pieces].sum(1).cpu().numpy() / len(places)
        return np.array([layers[1:5].sum(0), layers[-4:].sum(0), layers[-1]])

    def vectors(self, sentences: dict[str, list[list[str]]], words: list[str]) -> NDArray[Any]:
        means = [np.mean([self.in_sentence(w, s) for s in sentences[w]], 0) for w in words]
        return np.stack(means, 1)


def timed(call: Callable[[], _T]) -> tuple[_T, float, float]:
    """With the seconds that passed, and those of the CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    return call(), time.perf_counter() - wall, time.process_time() - cpu


def time_model(name: str, words: list[str], options: argparse.Namespace) -> str:
    loop, sentences = PlainLoop(name, options.device), drawn_sentences(options.corpus, words)
    loop.vectors(sentences, list(sentences)[:1])  # Warms the libraries up for both.
    keywords = {"words": words, "lowercase": True, "device": options.device, "center": "zscore"}
    found, ours, our_cpu = timed(lambda: rsa_gpu.embed(name, options.corpus, **keywords))
    contexts = found.record["contexts"]
    rows = np.random.default_rng(0).permutation(len(contexts))[: options.loop_words]
    chosen = np.array(list(contexts))[rows].tolist()
    plain, theirs, their_cpu = timed(lambda: loop.vectors(sentences, chosen))
    scale = sum(contexts.values()) / sum(contexts[word] for word in chosen)
    theirs, their_cpu = scale * theirs, scale * their_cpu

    vectors = np.array([model.vectors[rows] for model in found.values()])
    error = (np.linalg.norm(vectors - plain, axis=2) / np.linalg.norm(plain, axis=2)).max()
    if not error < 1e-4:
        raise SystemExit(f"{name}: the vectors differ by {error:.1e} of their length")
    return (
        f"| `{name}` | {len(contexts)} | {found.record['sentences']} in {ours:.1f} s "
        f"| {sum(contexts.values())} in {'~' * (scale > 1)}{theirs:.1f} s | {theirs / ours:.1f} "
        f"| {their_cpu / our_cpu:.1f} | {error:.0e} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.embed", description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("result", help="a study, whose words are embedded")
    parser.add_argument("--models", nargs="+", default=["distilbert/distilbert-base-uncased"])
    parser.add_argument("--loop-words", type=int, help="times the loop on so many, and scales")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    transformers.utils.logging.set_verbosity_error()
    transformers.utils.logging.disable_progress_bar()
    words = run("result_words", result={"path": options.result.encode()})["words"]
    print(
        "| Model | Words | Sentences of `embed` | Of the loop | Ratio | In CPU time | Difference |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in options.models:
        print(time_model(name, words, options), flush=True)


if __name__ == "__main__":
    main()
