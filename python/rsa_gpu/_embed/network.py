"""A transformer, as a function from pieces to their pooled hidden states."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
import transformers

from .._job import warn
from .._options import option
from .._progress import is_watched
from .._torch import chosen_device
from .loading import load, weights_in_use
from .passages import Batch, Frame
from .tokenizer import Tokenizer


def _digest(encoder: Any) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(weights_in_use(encoder).items()):
        digest.update(weight.detach().contiguous().view(-1).view(torch.uint8).numpy())
    return digest.hexdigest()


class Network:
    def __init__(self, keywords: Mapping[str, Any], dtype: str) -> None:
        self.name = str(keywords["model"])
        self.device = chosen_device(str(keywords["device"] or "auto"))
        self._encoder, tokenizer, revision = load(
            self.name,
            keywords["revision"],
            keywords["trust_remote_code"],
            dtype,
            shows_bars=is_watched() and not keywords["quiet"],
        )
        self.tokenizer = Tokenizer(tokenizer)
        self.facts = {
            "model": self.name,
            "revision": revision,
            "weights_sha256": _digest(self._encoder),
            "device": str(self.device),
            "torch": str(torch.__version__),
            "transformers": transformers.__version__,
        }
        self._encoder.config.use_cache = False
        self._encoder.to(self.device)

        # What kind of network this is shows in what it does with a few pieces.
        self._probe = np.arange(10, 14)[None] % len(tokenizer)
        states = self._probed_states()
        self.widths = [int(state.shape[-1]) for state in states]
        self.frame = self._frame(tokenizer, self._is_causal(states))

    def _states(self, ids: Any) -> Any:
        ids = torch.as_tensor(ids, dtype=torch.long, device=self.device)
        with torch.inference_mode():
            return self._encoder(input_ids=ids, output_hidden_states=True).hidden_states

    def _probed_states(self) -> Any:
        try:
            states = self._states(self._probe)
            if any(state.shape[:-1] != self._probe.shape for state in states):
                raise ValueError("its layers do not keep one vector for each piece")
        except (AttributeError, TypeError, ValueError) as error:
            raise ValueError(
                f"the model {self.name!r} gives no hidden states of a text: {error}\n"
                "  choose an encoder, a causal model or an encoder-decoder of text"
            ) from error
        return states

    def _is_causal(self, states: Any) -> bool:
        """True if another last piece leaves the earlier ones' states as they are."""
        other = self._probe.copy()
        other[0, -1] = other[0, 0]
        change = (self._states(other)[-1] - states[-1])[0].float().norm(dim=-1)
        return bool(change[:-1].max() < 1e-5 * change[-1])

    def _frame(self, tokenizer: Any, is_causal: bool) -> Frame:
        config, head = self._encoder.config, self.tokenizer.head
        if is_causal and not head:
            # The first position's activations are huge whatever stands there.
            starts = (
                tokenizer.bos_token_id,
                getattr(config, "bos_token_id", None),
                tokenizer.eos_token_id,
            )
            head = [id for id in starts if isinstance(id, int) and 0 <= id < len(tokenizer)][:1]
            if not head:
                warn("this causal model has no token to start with, so first words may stand out")
        limits = tokenizer.model_max_length, getattr(config, "max_position_embeddings", None)
        longest = min(int(limit) for limit in (*limits, 2**31) if limit and limit > 0)
        return Frame(head, self.tokenizer.tail, is_causal, longest)

    def widths_of(self, layers: Mapping[str, list[int]]) -> list[int]:
        for name, states in layers.items():
            if len({self.widths[state] for state in states}) > 1:
                raise ValueError(
                    f"{name} would add up layers of different widths\n"
                    f"  give single ones, as in {option('layers', 'all')}"
                )
        return [self.widths[states[0]] for states in layers.values()]

    def stop_after(self, deepest: int) -> None:
        """Drops the blocks that no wanted state depends on, if the network bears that."""
        depth = len(self.widths) - 1
        kept = deepest + 1  # The last block's state may be normalised, so it must not be wanted.
        stacks = (m for m in self._encoder.modules() if isinstance(m, torch.nn.ModuleList))
        blocks = next((stack for stack in stacks if len(stack) == depth), None)
        if blocks is None or kept >= depth:
            return
        before, dropped = self._states(self._probe), blocks[kept:]
        del blocks[kept:]
        try:
            after = self._states(self._probe)
            is_same = all(torch.equal(before[state], after[state]) for state in range(kept))
        except IndexError:
            is_same = False
        if not is_same:
            blocks.extend(dropped)

    def pooled(self, batch: Batch, layers: Mapping[str, list[int]]) -> Any:
        """A row for each of the batch's words, on the host, with the layers side by side."""
        states = self._states(batch.ids)
        places, bags, weights = (
            torch.as_tensor(array, device=self.device)
            for array in (batch.places, batch.bags, batch.weights)
        )
        # Unlike a scatter on a GPU, this adds in one order.
        by_state = {
            state: torch.nn.functional.embedding_bag(
                places,
                states[state].flatten(0, 1).float(),
                bags,
                mode="sum",
                per_sample_weights=weights,
            )
            for state in set().union(*layers.values())
        }
        sums = [sum(by_state[state] for state in summed) for summed in layers.values()]
        return torch.cat(sums, dim=1).cpu()
