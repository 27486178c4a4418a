"""Writing outputs that survive a crash, one process at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ._options import PathLike, option


@contextmanager
def durable(path: Path) -> Iterator[IO[bytes]]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def locked(work: Path, out: PathLike) -> Iterator[None]:
    """Makes the folder for the work towards `out`, and removes it if it is left empty."""
    try:
        work.mkdir(parents=True, exist_ok=True)
        lock = (work / "lock").open("w")
    except OSError as error:
        raise ValueError(
            f"cannot write {work}: {error.strerror}\n  give another {option('out')}"
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(
                f"another run is writing {out}\n  wait, or give another {option('out')}"
            ) from None
        except OSError:
            pass  # Some clusters' file systems have no locks.
        try:
            yield
        finally:
            (work / "lock").unlink(missing_ok=True)
            with suppress(OSError):
                work.rmdir()
