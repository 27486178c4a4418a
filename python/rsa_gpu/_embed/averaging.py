"""Runs the network over all passages, and keeps what it has done on the disk."""

import logging
import os
import time
from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import NDArray

from .._options import option
from .._progress import Progress
from .folder import Folder
from .network import Network
from .passages import Passages

_BATCH = {"cpu": 1024, "cuda": 8192}
_SAVE_SECONDS = 10.0
_WORK_PER_SAVE = 30  # Large sums are saved less often, so that this costs a thirtieth at most.

_log = logging.getLogger("rsa_gpu")


def _check_memory(size: int) -> None:
    """Zeros take no memory until they are written, which may be hours later."""
    if size > (memory := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")):
        raise ValueError(
            f"the vectors take {size / 2**30:.1f} GiB, and this machine has {memory / 2**30:.1f}\n"
            f"  ask for fewer {option('words')} or {option('layers')}"
        )


class Averaging:
    def __init__(
        self,
        network: Network,
        passages: Passages,
        layers: Mapping[str, list[int]],
        folder: Folder | None,
    ) -> None:
        self._network, self._passages, self._layers, self._folder = (
            network,
            passages,
            layers,
            folder,
        )
        self._widths = network.widths_of(layers)
        shape = len(passages.words), sum(self._widths)
        size = 4 * shape[0] * shape[1]
        _check_memory(size)
        saved = folder.begin(size) if folder else None
        self._done, self._sums = saved or (0, np.zeros(shape, np.float32))
        self._is_between_batches = True
        self._next_save = time.monotonic() + _SAVE_SECONDS

    def run(self, batch: int | None, quiet: bool) -> dict[str, NDArray[np.float32]]:
        """Each layer's means, as views of one array."""
        network, lengths = self._network, self._passages.lengths
        _log.info(
            "Running %d sentences of %d pieces on %s", len(lengths), lengths.sum(), network.device
        )
        if self._done:
            _log.info("Resuming after %d of them", self._done)
        network.stop_after(max(states[-1] for states in self._layers.values()))
        batch = int(batch or _BATCH[network.device.type])
        try:
            self._add_batches(batch, quiet)
        except BaseException as cause:
            if self._is_between_batches and self._done:
                self._save()
            if self._folder and self._folder.has_sums():
                cause.add_note("run it again to go on")
            if isinstance(cause, torch.OutOfMemoryError):
                cause.add_note(
                    f"lower {option('batch', batch)}, or give {option('dtype', 'bfloat16')}"
                )
            raise
        self._sums /= self._passages.contexts[:, None].astype(np.float32)
        means = np.split(self._sums, np.cumsum(self._widths)[:-1], axis=1)
        return dict(zip(self._layers, means, strict=True))

    def _add_batches(self, pieces: int, quiet: bool) -> None:
        lengths, sums = self._passages.lengths, torch.from_numpy(self._sums)
        passed, total = int(lengths[: self._done].sum()), int(lengths.sum())
        with Progress(quiet) as progress:
            for batch in self._passages.batches(self._done, pieces):
                pooled = self._network.pooled(batch, self._layers)
                if not pooled.isfinite().all():
                    raise RuntimeError(
                        "the network gave a number that is not finite\n  check its weights, and "
                        f"if it is in float16 give another {option('dtype')}"
                    )
                self._is_between_batches = False
                sums.index_add_(0, torch.as_tensor(batch.words, dtype=torch.long), pooled)
                self._done += len(batch.ids)
                self._is_between_batches = True
                if time.monotonic() >= self._next_save:
                    self._save()
                passed += batch.ids.size
                progress.show("embedding pieces", passed, total)

    def _save(self) -> None:
        if self._folder:
            start = time.monotonic()
            self._folder.save_sums(self._done, self._sums)
            now = time.monotonic()
            self._next_save = now + max(_SAVE_SECONDS, _WORK_PER_SAVE * (now - start))
