"""Writers. Each takes records and yields a file's text, piece by piece."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from tagsuggest.formats.csv_table import FORMULA_START
from tagsuggest.formats.records import Record

NETSCAPE_OPENING = """\
<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""
CSV_COLUMNS = ["url", "title", "description", "tags", "time", "public", "notes", "hidden_tags", "unconfirmed_tags"]


def write_json_lines(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        line = {
            "user": record.user,
            "url": record.url,
            "title": record.title,
            "description": record.description,
            "tags": record.tags,
            "time": _iso_time(record) or None,
            "public": record.public,
            "notes": record.notes,
            "hidden_tags": record.hidden_tags,
        }
        if record.unconfirmed_tags:
            line["unconfirmed_tags"] = record.unconfirmed_tags
        yield json.dumps(line) + "\n"


def write_netscape(records: Iterable[Record]) -> Iterator[str]:
    yield NETSCAPE_OPENING
    for record in records:
        # Other services would show what TAGS holds, so a hidden tag goes there only if its dot keeps it hidden.
        tags = [tag for tag in record.tags if tag not in record.hidden_tags or tag.startswith(".")]
        attributes = {"HREF": _escape(record.url)}
        if record.time:
            attributes["ADD_DATE"] = str(int(record.time.timestamp()))
        attributes["PRIVATE"] = "0" if record.public else "1"
        attributes["TAGS"] = _escape_tags(tags)
        attributes["HIDDEN_TAGS"] = _escape_tags(record.hidden_tags)
        if record.unconfirmed_tags:
            attributes["UNCONFIRMED_TAGS"] = _escape_tags(record.unconfirmed_tags)
        if record.notes:
            attributes["NOTES"] = _escape(record.notes).replace("\n", "&#10;")
        listed = " ".join(f'{name}="{value}"' for name, value in attributes.items())
        description = f"<DD>{_escape(record.description)}\n" if record.description else ""
        yield f"<DT><A {listed}>{_escape(record.title)}</A>\n{description}"
    yield "</DL><p>\n"


def write_csv(records: Iterable[Record]) -> Iterator[str]:
    rows = (
        [
            *(record.url, record.title, record.description, _tag_cell(record.tags), _iso_time(record)),
            *("yes" if record.public else "no", record.notes),
            *map(_tag_cell, (record.hidden_tags, record.unconfirmed_tags)),
        ]
        for record in records
    )
    for row in chain([CSV_COLUMNS], rows):
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow("'" + c if re.match(FORMULA_START, c) else c for c in row)
        yield line.getvalue()


def _iso_time(record: Record) -> str:
    return record.time.isoformat().replace("+00:00", "Z") if record.time else ""


def _escape(text: str) -> str:
    return html.escape(text).replace("\r", "&#13;")


def _escape_tags(tags: Sequence[str]) -> str:
    return ",".join(_escape(tag).replace(",", "&#44;") for tag in tags)


def _tag_cell(tags: Sequence[str]) -> str:
    plain = not any("," in tag or tag.startswith(("[", "(", "{")) for tag in tags)
    return ", ".join(tags) if plain else json.dumps(tags, ensure_ascii=False)


@dataclass(frozen=True)
class Writer:
    content_type: str
    write: Callable[[Iterable[Record]], Iterator[str]]


# By file extension.
WRITERS = {
    "jsonl": Writer("application/jsonl", write_json_lines),
    "html": Writer("text/html", write_netscape),
    "csv": Writer("text/csv", write_csv),
}
