"""Runs a task on a thread of the engine's, while this one shows progress and minds Ctrl-C."""

import atexit
import ctypes
import logging
import sys
import warnings
import weakref
from collections.abc import Mapping
from types import FrameType, SimpleNamespace
from typing import Any

import msgpack
import numpy as np

from ._library import library
from ._progress import Progress

_POLL_MS = 50
_GRACE_MS = 700
_ERRORS = {"input": ValueError, "memory": MemoryError, "run": RuntimeError}
_log = logging.getLogger("rsa_gpu")


class _Job:
    def __init__(self, request: Mapping[str, Any], borrowed: object) -> None:
        packed = msgpack.packb(request)
        self.borrowed = borrowed
        self.handle = library.rsa_start(packed, len(packed))
        if not self.handle:
            raise MemoryError("the engine could not start a thread")
        weakref.finalize(self, library.rsa_free, self.handle).atexit = False

    def wait(self, milliseconds: int) -> dict[str, Any]:
        """What has happened since the last call. It has "value" or "error" once the task ends."""
        size = ctypes.c_size_t()
        address = library.rsa_wait(self.handle, milliseconds, ctypes.byref(size))
        if not address:
            raise MemoryError("the engine's answer does not fit in memory")
        packed = (ctypes.c_char * size.value).from_address(address)
        news: dict[str, Any] = msgpack.unpackb(
            packed, object_hook=self._as_array, unicode_errors="surrogateescape"
        )
        if _has_ended(news):
            self.borrowed = None
        return news

    def _as_array(self, fields: dict[str, Any]) -> object:
        if "typestr" not in fields:
            return fields
        if 0 in fields["shape"]:
            return np.empty(fields["shape"], fields["typestr"])
        layout = fields | {"shape": tuple(fields["shape"]), "data": (fields["data"], False)}
        # The numbers stay the job's, which lives as long as any array of it.
        return np.asarray(SimpleNamespace(__array_interface__=layout | {"version": 3}, job=self))


# Interrupted jobs whose present step, such as indexing a large model, has yet to end.
_stopping: list[_Job] = []


def _has_ended(news: Mapping[str, Any]) -> bool:
    return "value" in news or "error" in news


@atexit.register
def _wait_for_stopping() -> None:
    while _stopping:
        job = _stopping.pop()
        try:
            while not _has_ended(job.wait(_POLL_MS)):
                pass
        except BaseException:
            _stopping.append(job)
            raise


def _stop(job: _Job, cause: BaseException) -> None:
    news: dict[str, Any] = {}
    try:
        library.rsa_stop(job.handle)
        news = job.wait(_GRACE_MS)
    finally:
        if not _has_ended(news):
            _stopping.append(job)
    if how_to_go_on := news.get("error", {}).get("text", "").partition("\n")[2]:
        cause.add_note(how_to_go_on.strip())


def _callers_level() -> int:
    frame: FrameType | None = sys._getframe(1)
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        frame, level = frame.f_back, level + 1
    return level


def warn(text: str) -> None:
    """As from the line that called the package."""
    warnings.warn(text, stacklevel=_callers_level())


def _tell(kind: str, text: str) -> None:
    if kind == "warning":
        warn(text)
    elif kind == "note":
        _log.info("%s", text)
    else:
        print(text)


def run(
    task: str,
    *,
    borrowed: object = None,
    quiet: bool = False,
    prints_notes: bool = False,
    **request: object,
) -> Any:
    """The task's answer. `borrowed` owns all memory whose addresses the request holds."""
    _wait_for_stopping()
    job = _Job({"task": task, **request}, borrowed)
    news: dict[str, Any] = {}
    try:
        with Progress(quiet) as progress:
            while not _has_ended(news):
                news = job.wait(_POLL_MS)
                for kind, text in news["messages"]:
                    _tell("print" if kind == "note" and prints_notes else kind, text)
                progress.show(*news["progress"])
    except BaseException as cause:
        _stop(job, cause)
        raise
    if "error" in news:
        raise _ERRORS[news["error"]["kind"]](news["error"]["text"])
    return news["value"]
