"""Says how to install what only some functions need."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of what that extra brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{extra} needs {error.name}, which is not installed\n  pip install 'rsa-gpu[{extra}]'",
            name=error.name,
        ) from None
