"""What every reader gives."""

from typing import NamedTuple

from .files import File


class Example(NamedTuple):
    file: File
    line: int
    labels: list[str]  # One, or in tagging one for each word.
    # Those that the classifier reads; in tagging, the words. A relation's sentence comes in five
    # pieces, of which the second and fourth are the nominals, unless `places` is set.
    texts: list[str]
    places: tuple[int, int] | None = None  # Of the nominals, among the words between spaces.
    is_reversed: bool = False  # The second nominal stands first.
