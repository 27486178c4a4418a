"""Reads CoNLL-U, and the columns of the CoNLL shared tasks."""

import re
from collections import Counter

from .example import Example
from .files import File, Row, header_key, quoted
from .task_list import Source

_CONLLU = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_WORD_HEADERS = {"word", "words", "token", "tokens", "form"}
_DOCUMENT_START = "-DOCSTART-"


def _sentences_in(text: str) -> list[list[Row]]:
    lines = text.split("\n")
    filled = [line for line in map(str.strip, lines) if line and not line.startswith("#")]
    has_tabs = 2 * sum("\t" in line for line in filled) > len(filled)

    def cells_of(line: str) -> list[str]:
        if has_tabs and "\t" in line.strip():
            return [cell.strip() for cell in line.rstrip().lstrip(" ").split("\t")]
        return re.findall(r"[^ \t]+", line) if line.strip() else []

    rows = [Row(number, cells_of(line)) for number, line in enumerate(lines, 1)]
    # "#" is also a word, but then its line has the cells of the others.
    widths = Counter(len(row.cells) for row in rows if row.cells and row.cell(0)[:1] != "#")
    width = max(widths, key=widths.__getitem__, default=0)
    sentences: list[list[Row]] = [[]]
    for row, line in zip(rows, lines, strict=True):
        if not row.cells or row.cells[0] == _DOCUMENT_START:
            sentences.append([])
        elif not line.lstrip().startswith("#") or (
            len(row.cells) == width and " = " not in line and ("\t" in line) == has_tabs
        ):
            sentences[-1].append(row)
    return [sentence for sentence in sentences if sentence]


def _is_numbered(sentences: list[list[Row]]) -> bool:
    numbered = sum(re.match(r"1\b", sentence[0].cells[0]) is not None for sentence in sentences)
    return 2 * numbered > len(sentences)


def _column(file: File, field: str, choice: str, names: dict[str, int], width: int) -> int:
    if choice.isdecimal() and 1 <= int(choice) <= width:
        return int(choice) - 1
    if header_key(choice) in names:
        return names[header_key(choice)]
    raise file.error(
        0,
        f"it has no column {quoted(choice)}",
        f"give {field}= a number from 1 to {width}, or one of {', '.join(names)}",
    )


def read_tagged(file: File, source: Source) -> list[Example]:
    sentences = _sentences_in(file.text())
    if not sentences:
        return []
    header = [header_key(cell) for cell in sentences[0][0].cells]
    has_header = bool(_WORD_HEADERS & set(header[:2])) and (
        Counter(row.cells[-1] for s in sentences for row in s)[sentences[0][0].cells[-1]] == 1
    )
    if has_header:
        sentences = list(filter(None, [sentences[0][1:], *sentences[1:]]))
        if not sentences:
            return []
    width = Counter(len(row.cells) for s in sentences for row in s).most_common(1)[0][0]
    word = 1 if width > 2 and _is_numbered(sentences) else 0
    if width < 2:
        raise file.error(sentences[0][0].line, "no tab or space parts the words from their tags")

    is_conllu = word == 1 and width == len(_CONLLU)
    if is_conllu:
        names = {name: column for column, name in enumerate(_CONLLU)} | {"pos": 3}
    else:
        names = {"pos": word + 1} | ({"chunk": word + 2} if width > word + 2 else {})
        names["ner"] = width - 1
    if has_header:
        names |= {name: column for column, name in enumerate(header[:width])}
    tag = _column(file, "column", source.column or "pos", names, width)
    if source.text:
        word = _column(file, "text", source.text, names, width)
    if word == tag:
        raise file.error(0, f"column {tag + 1} holds the words", "give column= that of the tags")
    if not source.column and not is_conllu and width > word + 2:
        file.note(f"the tags are column {tag + 1}; column= takes another")

    examples = []
    for sentence in sentences:
        # CoNLL-U's ranges and empty nodes are no words.
        rows = [r for r in sentence if not (is_conllu and re.fullmatch(r"\d+[-.]\d+", r.cells[0]))]
        for row in rows:
            if len(row.cells) != width:
                cause = f"it has {len(row.cells)} columns, and most lines have {width}"
                raise file.error(row.line, cause)
            if not row.cells[word] or not row.cells[tag]:
                raise file.error(row.line, "the word or its tag is missing", "fill it in")
        if rows:
            tags, words = ([row.cells[column] for row in rows] for column in (tag, word))
            examples.append(Example(file, rows[0].line, tags, words))
    return examples
