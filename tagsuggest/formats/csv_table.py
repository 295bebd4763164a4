"""Any CSV whose header names a URL column: Pocket, Raindrop, Diigo, Instapaper, ours, or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

from tagsuggest.formats.cleaning import ADDRESS
from tagsuggest.formats.fields import KNOWN_NAMES, NAMES, entry_from, fold, has_url
from tagsuggest.formats.records import MAX_FILE_BYTES, FileRefused, RawEntry, Report

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 30
MAX_COLUMNS = 200
# Columns that together give away a writer that puts commas between tags: Raindrop, Diigo, Instapaper and this app.
COMMA_TAG_COLUMNS = (
    {"excerpt", "folder", "created"},
    {"annotations", "comments", "createdat"},
    {"selection", "folder"},
    {"hiddentags"},
)
POCKET_COLUMNS = {"timeadded", "status"}
# Columns of those services and of Pocket that hold nothing a post could keep.
UNWANTED_COLUMNS = {"", "id", "cover", "favorite", "status", "cursor", "meta", "hash", "toread"}
# A spreadsheet would run a cell that starts like this, so our export puts an apostrophe before it.
FORMULA_START = r"'*\s*[=+\-@＝＋－＠]|'*[\t\r\n]"


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]

    @property
    def is_all_names(self) -> bool:
        return not any("://" in name for name in self.names)


def find_header(text: str) -> Header | None:
    """Of the opening lines that name a URL column, the one that names most fields. Above it is a title or the like."""
    readings = (
        Header(number, delimiter, next(_rows([line], delimiter, strict=False), []))
        for number, line in enumerate(text[:50_000].split("\n")[:HEADER_WITHIN_LINES], start=1)
        for delimiter in DELIMITERS
    )
    return max(
        (header for header in readings if has_url(header.names)),
        key=lambda header: (len(KNOWN_NAMES.intersection(map(fold, header.names))), header.is_all_names),
        default=None,
    )


def read(text: str, header: Header, report: Report) -> Iterator[RawEntry]:
    if len(header.names) > MAX_COLUMNS:
        raise FileRefused(f"The table has more than {MAX_COLUMNS} columns, which is the limit. Delete the unused ones.")
    # The module's own limit, of 128 KB a cell, holds for the whole process and has no other switch.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    names = [fold(name) for name in header.names]
    for column, name in enumerate(names):
        if name not in UNWANTED_COLUMNS and (name not in KNOWN_NAMES or names.index(name) < column):
            report.remarks["columns not read"].add(f"column {column + 1}", header.names[column])
    rows = _rows(_body(text, header), header.delimiter, strict=True)
    if _quotes_are_text(text, header):
        rows = csv.reader(_body(text, header), delimiter="\t", quoting=csv.QUOTE_NONE)
    line = header.line + 1
    try:
        for row in rows:
            if header.line + rows.line_num > line and _holds_rows(row, header):
                report.remarks["rows that seem to hold other rows: look for a stray quote"].add(f"line {line}")
            if any(map(str.strip, row)):
                yield _entry(names, row, f"line {line}")
            line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise FileRefused(f"The row on line {line} has a stray or unclosed quote ({error}). Correct it.") from None


def _body(text: str, header: Header) -> Iterator[str]:
    return islice(io.StringIO(text), header.line, None)


def _quotes_are_text(text: str, header: Header) -> bool:
    """Many programs write tabs and quote nothing. Then each line is a row, which reading the quotes would spoil."""
    if header.delimiter != "\t" or '"' not in text:
        return False
    if not all(_is_row(line, header) for line in _body(text, header) if line.strip()):
        return False
    try:
        with_tabs = [row for row in _rows(_body(text, header), "\t", strict=True) if "\t" in "".join(row)]
    except csv.Error:
        return True
    # Two stray quotes swallow a line's end, or leave their row short of cells.
    return any(len(row) < len(header.names) or "\n" in "".join(row) for row in with_tabs)


def _holds_rows(row: list[str], header: Header) -> bool:
    """Whether two stray quotes may have made one cell of everything between them."""
    if not any("\n" in cell and header.delimiter in cell for cell in row):
        return False
    lines = header.delimiter.join(row).split("\n")
    return sum(header.delimiter in line and _is_row(line, header) for line in lines) > 1


def _is_row(line: str, header: Header) -> bool:
    """Whether the line, with its quotes taken as text, fits under the header and has an address in its place."""
    cells = line.rstrip().split(header.delimiter)
    return len(cells) <= len(header.names) and any(
        fold(name) in NAMES["url"] and ADDRESS.match(cell.strip())
        for name, cell in zip(header.names, cells, strict=False)
    )


def _rows(lines: Iterable[str], delimiter: str, *, strict: bool) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _entry(names: list[str], row: list[str], where: str) -> RawEntry:
    if any(map(str.strip, row[len(names) :])):
        return RawEntry(where, fault="more cells than the header has: put quotes around text that holds the delimiter")
    if "hiddentags" in names:
        row = [cell[1:] if cell.startswith("'") and re.match(FORMULA_START, cell[1:]) else cell for cell in row]
    values: dict[str, str] = {}
    for name, cell in zip_longest(names, row[: len(names)], fillvalue=""):
        values.setdefault(name, cell)
    entry = entry_from(values, where)
    if any(values.keys() >= columns for columns in COMMA_TAG_COLUMNS):
        entry.tag_separator = ","
    elif values.keys() >= POCKET_COLUMNS:
        entry.tag_separator = "|" if "|" in entry.tags else ","  # Pocket has used both.
    return entry
