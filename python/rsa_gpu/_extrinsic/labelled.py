"""Reads texts with a label each: tables, JSON, SemEval's own layout, and folders."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._progress import Progress
from .columns import Columns, find_columns, split_header
from .example import Example
from .files import File, Row, quoted, whole_number
from .task_list import Source
from .tasks import INFERENCE, RELATION

_JSON_GAP = re.compile(r"(?:[\s,\[\]]|(?:#|//|```).*+)*+")
_JSON_START = re.compile(_JSON_GAP.pattern + r'\{\s*"')
# A numbered sentence, whose relation is on the next line.
_SEMEVAL_START = re.compile(r"\s*\d+[ \t].*<e1>.*\n\s*(?!.*<e1>)\S")
_NOMINALS = re.compile(r"(.*?)<e([12])>(.*?)</e\2>(.*?)<e(?!\2)([12])>(.*?)</e\5>(.*)", re.DOTALL)
_NO_LABEL = re.compile(r"|NA|NaN|nan|NULL|#N/A|#[A-Z/0]+[!?]")
# As SNLI and its copies mark the pairs on which their annotators did not agree.
_NO_GOLD_LABEL = ("-", "-1")
_NO_CLASS = re.compile(
    r"(?i)[._].*|(read_?me|licen[cs]e|copying|unsup)\b.*|thumbs\.db|desktop\.ini"
)


def _as_cell(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_as_cell, value))
    # JSON can hold half a character.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _json_table(file: File, text: str) -> tuple[list[str], list[Row]]:
    decoder = json.JSONDecoder()
    header: dict[str, None] = {}
    rows: list[Row] = []
    line, counted, at = 1, 0, 0
    while (gap := _JSON_GAP.match(text, at)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"this JSON is malformed ({error.msg}: line {error.lineno})"
            raise file.error(line, cause, "mend or remove the example") from None
        if not isinstance(record, dict):
            raise file.error(line, "this is no JSON object", "write each example as {...}")
        header |= dict.fromkeys(record)
        rows.append(Row(line, [_as_cell(record.get(key)) for key in header]))
    return list(header), rows


def _table(file: File, text: str, source: Source) -> tuple[list[str], list[Row]]:
    rows, separator = file.rows()
    header, rows = split_header(file, rows, source)
    if separator != " " or header:
        return header, rows
    # Spaces part the words too, so only a label that stands first can be told from them.
    if source.task == INFERENCE:
        raise file.error(rows[0].line, "no tab or comma parts the two sentences")
    has_places = source.task == RELATION and "<e1>" not in " ".join(rows[0].cells)
    head = 3 if has_places else 1
    if all(len(row.cells) <= head + 1 for row in rows):  # The texts are in quotes.
        return [], rows
    lines = list(enumerate(map(str.strip, text.split("\n")), 1))[rows[0].line - 1 :]
    return [], [Row(n, line.split(None, head)) for n, line in lines if line and line[:2] != "# "]


def _marked(file: File, line: int, label: str, text: str) -> Example:
    found = _NOMINALS.fullmatch(text)
    if not found or not found[3].strip() or not found[6].strip():
        raise file.error(line, "the sentence does not mark two nominals")
    return Example(file, line, [label], list(found.group(1, 3, 4, 6, 7)), None, found[2] == "2")


def _placed(file: File, line: int, label: str, text: str, places: list[str]) -> Example:
    words = len(text.split())

    def place_in(cell: str) -> int:
        if (place := whole_number(cell)) is not None and 0 <= place < words:
            return place
        raise file.error(
            line,
            f"{quoted(cell)} is no place among the sentence's {words} words",
            "count the words between spaces, from 0",
        )

    return Example(file, line, [label], [text], (place_in(places[0]), place_in(places[1])))


def _example_in(file: File, row: Row, columns: Columns, source: Source) -> Example:
    label, texts = row.cell(columns.label), [row.cell(column) for column in columns.texts]
    if not all(texts):
        raise file.error(row.line, "it lacks a text", f"mend or remove the line; {file.layout}")
    if _NO_LABEL.fullmatch(label):
        raise file.error(row.line, "it lacks its label", "fill it in, or remove the line")
    if columns.places:
        return _placed(file, row.line, label, texts[0], [row.cell(c) for c in columns.places])
    if source.task == RELATION:
        return _marked(file, row.line, label, texts[0])
    return Example(file, row.line, [label], texts)


def _semeval_examples(file: File, text: str) -> Iterator[Example]:
    lines = (
        (number, line)
        for number, line in enumerate(map(str.strip, text.split("\n")), 1)
        if line and not line.startswith("Comment")
    )
    for number, line in lines:
        sentence = re.sub(r'^\d+\s+"?|"$', "", line)
        label = next(lines, (0, ""))[1]
        example = _marked(file, number, label, sentence)
        if not label or "<e1>" in label:
            raise file.error(number, "no relation follows it", "write that on the next line")
        yield example


def read_labelled(file: File, source: Source) -> list[Example]:
    text = file.text()
    if source.task == RELATION and _SEMEVAL_START.match(text):
        return list(_semeval_examples(file, text))
    header, rows = (
        _json_table(file, text) if _JSON_START.match(text) else _table(file, text, source)
    )
    if not rows:
        return []
    columns = find_columns(file, header, rows, source)
    if source.task == INFERENCE:
        labelled = [row for row in rows if row.cell(columns.label) not in _NO_GOLD_LABEL]
        if len(labelled) < len(rows):
            file.note(f"{len(rows) - len(labelled)} pairs without a gold label are left out")
        rows = labelled
    return [_example_in(file, row, columns, source) for row in rows]


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _NO_CLASS.fullmatch(path.name))


def read_classes(folder: File, source: Source, quiet: bool) -> list[Example]:
    """A folder for each label, with a file for each text; or a file for each, with a line."""
    if source.task in (RELATION, INFERENCE) or source.column or source.text:
        raise folder.error(0, "this is a folder, which has no columns")
    entries = _entries(folder.path)
    documents = [path for inner in entries if inner.is_dir() for path in _entries(inner)]
    paths = documents or [path for path in entries if not path.is_dir()]
    examples = []
    with Progress(quiet) as progress:
        for done, path in enumerate(paths):
            progress.show(f"reading {folder.path}", done, len(paths))
            file = File(path, "give each label a folder of texts, or a file with a text a line")
            text = file.text()
            if not text.strip():
                raise file.error(0, "it holds no text", "remove the file")
            if documents:
                examples.append(Example(file, 0, [path.parent.name], [text]))
                continue
            label = re.sub(r"(\.txt)?(\.(gz|bz2|xz|zst))?$", "", path.name)
            lines = enumerate(text.split("\n"), 1)
            examples += [Example(file, n, [label], [line]) for n, line in lines if line.strip()]
    return examples
