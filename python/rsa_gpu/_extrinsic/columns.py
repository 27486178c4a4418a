"""Finds a table's header, and which columns hold the label and the texts."""

from collections import Counter
from dataclasses import dataclass

from .._job import warn
from .files import File, Row, header_key, quoted, whole_number
from .task_list import Source
from .tasks import INFERENCE, RELATION

# By the field that would name the column, the likeliest first.
_HEADERS = {
    "column": "goldlabel label labels class sentiment polarity relation category target gold "
    "entailmentjudgment entailmentlabel subjectivity",
    "text": "sentence1 premise sentencea text1 text sentence review document tokens phrase content",
    "hypothesis": "sentence2 hypothesis sentenceb text2",
}
_KNOWN = {key for keys in _HEADERS.values() for key in keys.split()}
_ROWS_SEARCHED = 20
_ROWS_SAMPLED = 2000


@dataclass(frozen=True)
class Columns:
    label: int
    texts: list[int]
    places: list[int]  # Of a relation's nominals, unless the text marks them.


def _is_header(row: Row, rest: list[Row], source: Source) -> bool:
    """Its cells are short, and no column repeats them, as a column of labels would."""
    keys = set(map(header_key, row.cells))
    asked = {header_key(x) for x in (source.column, source.text) if x and not x.isdecimal()}
    if len(row.cells) < 2 or any(len(cell.split()) > 3 for cell in row.cells):
        return False
    if asked & keys or len(keys & _KNOWN) >= 2:
        return True
    return not any(key.isdecimal() for key in keys) and not any(
        cell and cell == other.cell(column) and other.cells != row.cells
        for other in rest
        for column, cell in enumerate(row.cells)
    )


def _without_comments(rows: list[Row]) -> list[Row]:
    """A text may start with "# " too, but then a label of other rows stands beside it."""
    marked = {row.line for row in rows if row.cells[0].startswith("# ") or row.cells == ["#"]}
    if not marked:
        return rows
    beside = {cell for row in rows if row.line not in marked for cell in row.cells[1:] if cell}
    return [row for row in rows if row.line not in marked or beside.intersection(row.cells[1:])]


def split_header(file: File, rows: list[Row], source: Source) -> tuple[list[str], list[Row]]:
    """The header, if there is one, and the rows less titles, comments and repeats of the header."""
    rows = _without_comments(rows)
    titles = 0
    while titles < min(len(rows), _ROWS_SEARCHED) and len(rows[titles].cells) < 2:
        titles += 1
    if titles in (len(rows), _ROWS_SEARCHED):
        raise file.error(rows[0].line if rows else 0, "no label is set apart from a text")
    for at, row in enumerate(rows[:_ROWS_SEARCHED]):
        is_named = len(set(map(header_key, row.cells)) & _KNOWN) >= 2
        if (is_named or at == titles) and _is_header(row, rows[at + 1 :], source):
            if not is_named:
                file.note("this line was taken for the header", row.line)
            body = [other for other in rows[at + 1 :] if other.cells != row.cells]
            # R names no column of row numbers.
            is_short = all(len(other.cells) == len(row.cells) + 1 for other in body)
            return [""] * is_short + row.cells, body
    for row in rows[:titles]:
        warn(f"{file.place(row.line)}: this line has one cell, and was taken for a title")
    return [], rows[titles:]


def _named(file: File, field: str, choice: str | None, header: list[str], width: int) -> int | None:
    keys = list(map(header_key, header))
    if choice is None:
        return next((keys.index(key) for key in _HEADERS[field].split() if key in keys), None)
    if choice.isdecimal() and 1 <= int(choice) <= width:
        return int(choice) - 1
    if header_key(choice) in keys:
        return keys.index(header_key(choice))
    names = f", or one of {', '.join(map(quoted, filter(None, header)))}" if header else ""
    raise file.error(
        0, f"it has no column {quoted(choice)}", f"give {field}= a number from 1 to {width}{names}"
    )


def find_columns(file: File, header: list[str], rows: list[Row], source: Source) -> Columns:
    """By the list's fields, then by the header, and then by content if that leaves no doubt."""
    width = len(header) or Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.cells) > width:
            raise file.error(
                row.line,
                f"it has {len(row.cells)} cells, and {'the header' if header else 'most lines'} "
                f"{width}",
                "put a text that holds the separator in double quotes",
            )
    fields = {"column": source.column, "text": source.text}
    if source.task == INFERENCE:
        fields["hypothesis"] = source.hypothesis
    found = {field: _named(file, field, choice, header, width) for field, choice in fields.items()}

    sample = rows[:: len(rows) // _ROWS_SAMPLED + 1]
    cells = {c: [row.cell(c) for row in sample] for c in range(width) if c not in found.values()}
    words = {c: sum(len(cell.split()) for cell in cells[c]) / len(sample) for c in cells}
    distinct = {c: len(set(cells[c])) for c in cells}
    free = [c for c in cells if words[c]]

    places: list[int] = []
    if source.task == RELATION and "<e1>" not in " ".join(c for r in sample for c in r.cells):
        others = {c: list(map(whole_number, cells[c])).count(None) for c in free}
        places = [c for c in free if 2 * others[c] < len(sample)][-2:]
        if len(places) < 2:
            raise file.error(rows[0].line, "nothing says which words are the two nominals")
        free = [c for c in free if c not in places]

    missing = [field for field in found if found[field] is None]
    if len(free) > len(missing):  # Then those that only name the rows are of no use.
        free = [c for c in free if words[c] > 1 or distinct[c] < len(sample)]
    if missing and len(free) < len(missing):
        raise file.error(rows[0].line, f"it has too few columns for {source.task.name}")
    if missing and len(free) > len(missing):
        raise file.error(
            rows[0].line,
            f"it is not clear which of the columns {', '.join(str(c + 1) for c in free)} to read",
            f"say so in the task list, by name or number: {', '.join(f'{x}=' for x in missing)}",
        )
    if "column" in missing:
        free.sort(key=lambda c: (words[c], distinct[c]))
        free[1:] = sorted(free[1:])
    label, *texts = (free.pop(0) if column is None else column for column in found.values())
    if len({label, *texts}) < len(found):
        raise file.error(0, "one column would be read twice", "check column= and text=")
    return Columns(label, texts, places)
