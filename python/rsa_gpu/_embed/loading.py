"""Fetches a model and its tokenizer with transformers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from transformers.utils import logging

from .._options import option


@contextmanager
def _without_reports(shows_bars: bool) -> Iterator[None]:
    """transformers would list the weights of heads, which are of no use here."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if had_bars and not shows_bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars and not shows_bars:
            logging.enable_progress_bar()


def _refusal(name: str, error: Exception) -> ValueError:
    if "trust_remote_code" in str(error):
        return ValueError(
            f"the model {name!r} comes with Python code of its own, which was not run\n"
            f"  if you have read it and trust it, give {option('trust_remote_code', 'true')}"
        )
    cause = str(error).strip().partition("\n")[0]
    return ValueError(
        f"cannot load the model {name!r}: {cause}\n"
        "  give its name on the Hugging Face hub, or the folder that save_pretrained() wrote"
    )


def _text_encoder(model: Any) -> Any:
    if hasattr(model, "encoder") and hasattr(model, "decoder"):
        return model.encoder
    return getattr(model, "text_model", model)


def weights_in_use(encoder: Any) -> dict[str, Any]:
    """A pooler makes no hidden state, and a checkpoint often has none."""
    return {name: w for name, w in encoder.named_parameters() if not name.startswith("pooler.")}


def load(
    name: str, revision: str | None, trust_remote_code: bool, dtype: str, shows_bars: bool
) -> tuple[Any, Any, str | None]:
    """The part of the model that reads text, the tokenizer, and the commit on the hub."""
    source = os.path.expanduser(name)
    if os.path.isfile(source) or source.startswith(("/", ".")) and not os.path.isdir(source):
        raise ValueError(f"{name} is no folder\n  name the folder that holds the config.json")
    if revision is not None and os.path.isdir(source):
        raise ValueError(f"{option('revision')} has no effect on a folder\n  drop it")
    # Unless this is False, transformers asks on the terminal.
    asked = {"revision": revision, "trust_remote_code": bool(trust_remote_code)}
    try:
        with _without_reports(shows_bars):
            model, report = transformers.AutoModel.from_pretrained(
                source, dtype=getattr(torch, dtype), output_loading_info=True, **asked
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, **asked)
            config = transformers.utils.cached_file(source, "config.json", revision=revision)
    except MemoryError:
        raise
    except Exception as error:  # The hub, safetensors and tokenizers each have their own.
        raise _refusal(name, error) from error

    # What is missing, transformers makes up: random weights, or a tokenizer without words.
    encoder = _text_encoder(model)
    used = set(map(id, weights_in_use(encoder).values()))
    lacking = [
        k for k, w in model.named_parameters() if k in report["missing_keys"] and id(w) in used
    ]
    if lacking:
        raise ValueError(
            f"the model {name!r} lacks {len(lacking)} of its weights, such as {lacking[0]}\n"
            "  check that they belong to its config.json"
        )
    if not tokenizer("a the", add_special_tokens=False)["input_ids"] or (
        len(tokenizer) <= len(tokenizer.all_special_ids) + 1
    ):
        raise ValueError(
            f"the model {name!r} comes without its tokenizer\n"
            "  add that to its folder, with tokenizer.save_pretrained()"
        )
    # The hub's cache names a snapshot's folder by its commit.
    commit = None if os.path.isdir(source) else os.path.basename(os.path.dirname(config))
    return encoder.eval(), tokenizer, commit
