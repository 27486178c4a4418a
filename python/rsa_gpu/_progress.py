"""A bar for each stage of a call that lasts, in a terminal or a notebook; elsewhere a few notes."""

import logging
import sys
import time
import warnings
from typing import Any, Self

_QUIET_SECONDS = 0.5
_log = logging.getLogger("rsa_gpu")


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._start = time.monotonic()
        self._stage = ""
        self._bar: Any = None
        self._noted = self._start, 0.0  # When, and at what share of the work.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def show(self, stage: str, done: int, total: int) -> None:
        if self._quiet or not stage or time.monotonic() - self._start < _QUIET_SECONDS:
            return
        if stage != self._stage and is_watched():
            # Without widgets tqdm warns, and then draws its bar as text, which will do.
            with warnings.catch_warnings(action="ignore"):
                from tqdm.auto import tqdm
            self._close()
            self._bar = tqdm(desc=stage, total=total, initial=done, unit="", leave=False)
        self._stage = stage
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        else:
            self._note(done, total)

    def _note(self, done: int, total: int) -> None:
        """As the command logs: each tenth of the work or ten minutes, but ten seconds apart."""
        now, share = time.monotonic(), done / total if total else 0
        silence, gain = now - self._noted[0], abs(share - self._noted[1])
        if silence >= 600 or (silence >= 10 and gain >= 0.1):
            _log.info("%s: %d/%s after %.0f s", self._stage, done, total or "?", now - self._start)
            self._noted = now, share

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
