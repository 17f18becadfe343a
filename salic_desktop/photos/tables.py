"""Tags and labels in CSV files, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from salic_desktop.atomic import replacing
from salic_desktop.errors import SalicError, cause_of
from salic_desktop.facts import Cause, Fact, Note, Problem, together
from salic_desktop.photos.names import has_photo_suffix
from salic_desktop.photos.text import Text, fold, read_text

MAX_BYTES = 500_000_000
HEADER_SEARCH_ROWS = 30
FILE_HEADINGS = ["file", "path", "filepath", "sourcefile", "filename", "files", "photo", "image"]
TAG_HEADINGS = ["tags", "tag", "keywords", "keyword", "subject"]
LABEL_HEADINGS = ["label", "labels", "answer"]
ANSWERS = dict.fromkeys(["yes", "y", "true", "1", "1.0", "1,0", "+1", "positive"], True)
ANSWERS |= dict.fromkeys(["no", "n", "false", "0", "0.0", "0,0", "-1", "negative"], False)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    line: int
    file: str
    cells: list[str]  # the value, and any cells that overflow the header
    others: dict[str, str]  # the other columns, by heading


class Answer(NamedTuple):
    line: int
    file: str
    value: bool
    source: str  # these two are empty unless the file is one of this app's exports
    folder: str


class TagsFile(NamedTuple):
    rows: list[tuple[str, list[str]]]
    note: Fact | None = None


def read_tags(path: Path) -> TagsFile:
    text, guess = _text(path)
    rows = _rows(path, text, "tags", TAG_HEADINGS)
    cells = [cell for row in rows for cell in row.cells if cell]
    # A comma may be part of a tag, as in "Curie, Marie", unless commas are plainly the separator.
    by_commas = not any(";" in cell for cell in cells) and 2 * sum("," in cell for cell in cells) > len(cells)
    separator = re.compile(r"[,\r\n]" if by_commas else r"[;\r\n]")
    tags = [(row.file, [tag for cell in row.cells for tag in separator.split(cell) if tag]) for row in rows]
    if not guess:
        return TagsFile(tags)
    example = next((tag for _, texts in tags for tag in texts if not tag.isascii()), "")
    guessed = Note.ENCODING_GUESSED(name=path.name, encoding=guess)
    return TagsFile(tags, together(guessed, example and Note.THAT_GIVES(example=example), Note.SAVE_AS_UTF_8()))


def read_answers(path: Path, concept: str) -> list[Answer]:
    """The yes or no of each row, from the column named `label` or named after the concept."""
    answers = []
    own_heading = {_heading(concept)} - {*FILE_HEADINGS, "source", "round", "purpose", "folder"}
    for row in _rows(path, _text(path).text, "label", [*own_heading, *LABEL_HEADINGS]):
        if _heading(row.others.get("concept") or concept) != _heading(concept):
            continue
        word = fold(",".join(cell for cell in row.cells if cell))
        if word in ANSWERS:
            answers.append(
                Answer(
                    row.line, row.file, ANSWERS[word], fold(row.others.get("source", "")), row.others.get("folder", "")
                )
            )
        elif word:
            raise SalicError(Problem.NOT_YES_OR_NO(name=path.name, line=row.line, word=word))
    return answers


def read_truth_table(path: Path) -> dict[str, dict[tuple[str, str], bool]]:
    """A study's labels: for each column after `file` and `split`, the answer by (split, file)."""
    layout = _find_header(text := _text(path).text, ["split"])
    if layout is None:
        raise SalicError(Problem.NO_SPLIT_COLUMN(name=path.name))
    splits = {row.line: fold(row.cells[0]) for row in _rows(path, text, "split", ["split"])}
    concepts = [name for name in layout[2] if _heading(name) not in (*FILE_HEADINGS, "split")]
    return {name: {(splits[a.line], a.file): a.value for a in read_answers(path, name)} for name in concepts}


def write_table(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A CSV that Excel opens as UTF-8, in which no text can run as a formula."""
    with replacing(path) as scratch, scratch.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, headings))
        writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell


def _heading(cell: str) -> str:
    return re.sub(r"[\s_#-]", "", fold(cell))


def _text(path: Path) -> Text:
    if path.stat().st_size > MAX_BYTES:
        raise SalicError(Problem.CSV_TOO_LARGE(name=path.name, number=MAX_BYTES // 1000000))
    try:
        return read_text(path.read_bytes())
    except SalicError as error:
        raise SalicError(Problem.NOT_CSV(name=path.name, cause=cause_of(error))) from error


def _rows(path: Path, text: str, value_name: str, value_headings: list[str]) -> list[Row]:
    try:
        layout = _find_header(text, value_headings) or _find_first_row(text)
    except csv.Error as error:
        raise SalicError(Problem.NOT_CSV(name=path.name, cause=cause_of(error))) from error
    if layout is None:
        raise SalicError(Problem.NO_HEADER(name=path.name, value_name=value_name))
    delimiter, header_line, headings = layout[0], layout[1], list(map(_heading, layout[2]))
    file, value = _column(headings, FILE_HEADINGS), _column(headings, value_headings)
    assert file is not None
    value = 1 if value is None else value
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows, line, first_line = [], 0, 1
    try:
        for cells in reader:
            line, first_line = reader.line_num, line + 1
            if line <= header_line or list(map(_heading, cells[: len(headings)])) == headings:
                continue
            cells = [cell.strip() for cell in cells] + [""] * (len(headings) - len(cells))
            if line > first_line and any(map(has_photo_suffix, re.split(r"[\n,;\t]", "\n".join(cells[value:])))):
                raise SalicError(Cause.OPEN_QUOTE())
            overflow = cells[len(headings) :]
            if any(overflow) and value < len(headings) - 1:
                raise SalicError(Cause.TOO_MANY_CELLS(delimiter=delimiter))
            first, *rest = re.split(r"[,;\t ]", cells[file])
            if rest and not cells[value] and has_photo_suffix(first) and not has_photo_suffix(cells[file]):
                raise SalicError(Cause.OTHER_SEPARATOR(delimiter=delimiter))
            if cells[file]:
                rows.append(Row(line, cells[file], [cells[value], *overflow], dict(zip(headings, cells, strict=False))))
    except (csv.Error, SalicError) as error:
        raise SalicError(Problem.BAD_LINE(name=path.name, line=first_line, cause=cause_of(error))) from error
    return rows


def _column(headings: list[str], names: list[str]) -> int | None:
    return next((headings.index(name) for name in names if name in headings), None)


def _opening_rows(text: str) -> Iterable[tuple[str, int, list[str]]]:
    for number, line in enumerate(io.StringIO(text[:100_000], newline="").readlines()[:HEADER_SEARCH_ROWS], 1):
        for delimiter in ",;\t|":
            yield delimiter, number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(text: str, value_headings: list[str]) -> tuple[str, int, list[str]] | None:
    for delimiter, number, cells in _opening_rows(text):
        headings = list(map(_heading, cells))
        if len({_column(headings, FILE_HEADINGS), _column(headings, value_headings), None}) == 3:
            while not cells[-1].strip():
                cells.pop()
            return delimiter, number, [cell.strip() for cell in cells]
    return None


def _find_first_row(text: str) -> tuple[str, int, list[str]] | None:
    """A file with no header is read as file, value if its very first row starts with a photo's name."""
    for delimiter, number, cells in _opening_rows(text.lstrip()):
        if number == 1 and len(cells) > 1 and has_photo_suffix(cells[0]):
            return delimiter, 0, ["file", "value"]
    return None
