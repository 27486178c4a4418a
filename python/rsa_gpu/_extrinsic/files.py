"""A file's text and rows, as the engine reads them, and errors that point into it."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .._job import run
from .._options import as_path

_log = logging.getLogger("rsa_gpu")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def whole_number(cell: str) -> int | None:
    """Also as a spreadsheet may write it: 3.0, or 3,00."""
    with suppress(ValueError):
        if (number := float(re.sub(r",0{1,2}$", "", cell))).is_integer():
            return int(number)
    return None


def header_key(cell: str) -> str:
    """Equal for the spellings of one name."""
    return re.sub(r"[\W_]", "", cell.casefold())


@dataclass(frozen=True)
class File:
    path: Path
    layout: str
    kind: str = "dataset"

    def _read(self, task: str) -> Any:
        return run(task, path=as_path(self.path), kind=self.kind, layout=self.layout, quiet=True)

    def text(self) -> str:
        found = self._read("read_task_text")
        for note in found["notes"]:
            self.note(note)
        return str(found["text"])

    def rows(self) -> tuple[list[Row], str]:
        """Those that are not empty, less their last empty cells; and the separator."""
        found = self._read("read_task_table")
        return [Row(*row) for row in found["rows"]], found["separator"]

    def place(self, line: int = 0) -> str:
        return f"{self.path}, line {line}" if line else str(self.path)

    def note(self, text: str, line: int = 0) -> None:
        _log.info("%s: %s", self.place(line), text)

    def error(self, line: int, cause: str, remedy: str = "") -> ValueError:
        return ValueError(f"{self.place(line)}: {cause}\n  {remedy or self.layout}")
