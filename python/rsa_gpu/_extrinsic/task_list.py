"""Reads lines of task,train,test[,key=value]..."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import TypeAlias

from .._job import run
from .._options import PathLike, as_path
from .files import File, Row, header_key, quoted
from .tasks import INFERENCE, TAGGING, TASKS, Task

_LAYOUT = "a task list has one dataset a line, as task,train,test"
_FIELDS = ("name", "dev", "column", "text", "hypothesis", "tokenized")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_Fault: TypeAlias = Callable[[str, str], ValueError]  # From the cause and the remedy.


@dataclass(frozen=True)
class Source:
    task: Task
    name: str
    train: Path
    test: Path | float  # Or the share of `train` that is drawn for it.
    dev: Path | None
    column: str | None
    text: str | None
    hypothesis: str | None
    tokenized: bool | None

    def paths(self) -> list[Path]:
        return [path for path in (self.train, self.dev, self.test) if isinstance(path, Path)]


def _task_named(spelled: str, fault: _Fault) -> Task:
    if spelled.lower() in TASKS:
        return TASKS[spelled.lower()]
    hint = "".join(f"did you mean {x!r}?\n  " for x in get_close_matches(spelled, TASKS, 1, 0.8))
    raise fault(f"unknown task {quoted(spelled)}", f"{hint}the tasks are {', '.join(TASKS)}")


def _fields_in(cells: list[str], task: Task, fault: _Fault) -> dict[str, str]:
    fields: dict[str, str] = {}
    for cell in filter(None, cells):
        key, _, value = (part.strip().strip('"') for part in cell.partition("="))
        key = key.lower().replace("tokenised", "tokenized")
        if key not in _FIELDS:
            known = ", ".join(f"{name}=" for name in _FIELDS)
            raise fault(f"unknown field {quoted(cell)}", f"after task,train,test may come {known}")
        if not value or key in fields:
            raise fault(f"{key}= must have exactly one value", "give one, or remove it")
        if (key, task) == ("tokenized", TAGGING) or key == "hypothesis" and task != INFERENCE:
            raise fault(f"{task.name} takes no {key}=", "remove the field")
        if key == "tokenized" and value.lower() not in _ANSWERS:
            raise fault(f"tokenized= cannot be {quoted(value)}", "write yes or no")
        fields[key] = value
    return fields


def _name_of(train: Path, test: Path | float) -> str:
    """What the two files' names begin with, or else their folder's."""
    train = Path(os.path.abspath(train))
    stem = train.name if train.is_dir() else re.sub(r"(\.[A-Za-z]\w*){1,2}$", "", train.name)
    if isinstance(test, Path):
        pairs = zip(re.split(r"([-_. ])", stem), re.split(r"([-_. ])", test.name), strict=False)
        stem = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    stem = stem.rstrip("-_. ")
    return train.parent.name if stem.lower() in ("", "train") else stem


def _source_of(cells: list[str], folder: Path, fault: _Fault) -> Source:
    def existing(what: str, written: str) -> Path:
        if found := run("find_task_path", path=as_path(written), folder=as_path(folder)):
            return Path(found)
        raise fault(
            f"cannot find the {what} {written!r}",
            "check the path; a relative one starts at the list's folder or at the working folder",
        )

    task = _task_named(cells[0], fault)
    if len(cells) < 3 or not all(cells[1:3]) or cells[2].partition("=")[0] in _FIELDS:
        raise fault(
            "it lacks the training set or the test set",
            "write task,train,test; a share such as 25% in the test's place draws it from train",
        )
    fields = _fields_in(cells[3:], task, fault)
    train = existing("training set", cells[1])
    test: Path | float
    if share := re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", cells[2]):
        test = float(share[1].replace(",", ".")) / 100
        if not 0 < test < 1:
            raise fault(f"the test set cannot be {cells[2]}", "give a share such as 25%")
    else:
        test = existing("test set", cells[2])
    column = fields.get("column")
    name = fields.get("name") or _name_of(train, test) + (f".{column}" if column else "")
    source = Source(
        task,
        "".join(c if c.isprintable() else ascii(c)[1:-1] for c in name),
        train,
        test,
        existing("held-out set", fields["dev"]) if "dev" in fields else None,
        column,
        fields.get("text"),
        fields.get("hypothesis"),
        _ANSWERS.get(fields.get("tokenized", "").lower()),
    )
    if len({path.resolve() for path in source.paths()}) < len(source.paths()):
        raise fault(
            "one file is given for two of the sets",
            "give each its own; a share such as 25% in the test's place draws it from train",
        )
    return source


def _roles_in(row: Row) -> list[str]:
    """Empty unless the row is a header."""
    roles = [re.sub(r"(ing)?(set|file|path|data)?$", "", header_key(cell)) for cell in row.cells]
    return roles if {"task", "train", "test"} <= set(roles) else []


def _under_header(roles: list[str], cells: list[str]) -> list[str]:
    if len(cells) > len(roles) and cells[0].isdigit():  # R names no column of row numbers.
        cells = cells[1:]
    named = list(zip_longest(roles, cells, fillvalue=""))
    line = [dict(named)[role] for role in ("task", "train", "test")]
    for role, cell in named:
        if cell.partition("=")[0] in _FIELDS or not role and "=" in cell:
            line.append(cell)
        elif role in _FIELDS and cell not in ("", "NA"):
            line.append(f"{role}={cell}")
    return line


def _lines_of(file: File) -> Iterator[tuple[list[str], _Fault]]:
    rows, _ = file.rows()
    header = next((row for row in rows if _roles_in(row) and row.cell(0)[:1] != "#"), None)
    for row in rows:
        if row.cell(0).startswith("#") or header and (row.line < header.line or _roles_in(row)):
            continue
        cells = []
        for cell in row.cells:
            before, *comment = re.split(r"(?:^|\s)#(?:\s|$)", cell)
            cells.append(before.strip())
            if comment:
                break
        fault = partial(file.error, row.line)
        yield _under_header(_roles_in(header), cells) if header else cells, fault


def _lines_given(tasks: object) -> Iterator[tuple[list[str], _Fault]]:
    def fault(number: int, cause: str, remedy: str) -> ValueError:
        return ValueError(f"tasks[{number}]: {cause}\n  {remedy}")

    if not isinstance(tasks, Sequence) or not all(isinstance(x, list | tuple) and x for x in tasks):
        raise ValueError("tasks takes a list's path, or a list of (task, train, test)")
    for number, line in enumerate(tasks):
        yield list(map(str, line)), partial(fault, number)


def read_sources(tasks: PathLike | Sequence[Sequence[PathLike]]) -> list[Source]:
    """At least one, with paths that exist and names that differ. Raises ValueError."""
    if isinstance(tasks, str | os.PathLike):
        file = File(Path(tasks).expanduser(), _LAYOUT, "task list")
        folder, lines = file.path.parent, _lines_of(file)
        none = file.error(0, "the list names no dataset")
    else:
        folder, lines, none = Path(), _lines_given(tasks), ValueError("tasks is empty")
    sources: dict[str, Source] = {}
    for cells, fault in lines:
        source = _source_of(cells, folder, fault)
        if sources.setdefault(source.name, source) is not source:
            raise fault(
                f"an earlier dataset is also called {quoted(source.name)}",
                "give one of them another name, as task,train,test,name=NAME",
            )
    if not sources:
        raise none
    return list(sources.values())
