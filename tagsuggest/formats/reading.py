"""From a file's bytes to records, telling the format from the content."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO

from tagsuggest.formats import bibtex, csv_table, json_files, netscape, pinboard_xml
from tagsuggest.formats.cleaning import clean
from tagsuggest.formats.records import (
    MAX_FILE_BYTES,
    MAX_JSON_LINES_BYTES,
    FileRefused,
    Options,
    RawEntry,
    Record,
    Report,
    quote,
)

OPENING_BYTES = 1 << 20
PACKED_FORMATS = {
    b"PK\x03\x04": "This is a ZIP archive or a spreadsheet. Unpack it, or save it as CSV, and import that file.",
    b"mozLz40": "This is a compressed Firefox backup. In Firefox's Library, choose Backup… to save it as JSON.",
}


def read(file: IO[bytes], options: Options) -> tuple[list[Record], Report]:
    """Read a whole file, so that whatever refuses it does so before anything is saved."""
    report = Report()
    text = _decode(_unpack(file, options.max_bytes), options.encoding)
    report.format, reader = _pick_reader(text, report)
    too_many = FileRefused(f"The file has more than {options.max_entries:,} entries, which is the limit. Split it.")
    if report.format == "JSON Lines" and text.count("\n{") > options.max_entries:
        raise too_many
    try:
        entries = list(islice(reader, options.max_entries + 1))
    except RecursionError:
        raise FileRefused("The file is nested too deeply to be a bookmark export.") from None
    if len(entries) > options.max_entries:
        raise too_many
    report.entries = len(entries)
    return clean(entries, options, report), report


def _unpack(file: IO[bytes], max_bytes: int | None) -> bytes:
    data = _read_within_limit(file, max_bytes)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), max_bytes)
        except (OSError, EOFError, zlib.error) as error:
            raise FileRefused(f"The gzip file is damaged ({error}). Export or copy it again.") from None
    for signature, advice in PACKED_FORMATS.items():
        if data.startswith(signature):
            raise FileRefused(advice)
    return data


def _read_within_limit(file: IO[bytes] | gzip.GzipFile, max_bytes: int | None) -> bytes:
    opening = file.read(OPENING_BYTES)
    is_json_lines = json_files.recognises_lines(opening.decode("utf-8-sig", "replace"))
    limit = max_bytes or (MAX_JSON_LINES_BYTES if is_json_lines else MAX_FILE_BYTES)
    data = bytearray(opening)
    while len(data) <= limit and (piece := file.read(OPENING_BYTES)):
        data += piece
    if len(data) > limit:
        raise FileRefused(f"The file holds more than {limit / 1e6:g} MB, which is the limit. Split it.")
    return bytes(data)


def _decode(data: bytes, encoding: str) -> str:
    """Decode as the user says, else as the markup or a byte-order mark declares, else as UTF-8."""
    from w3lib.encoding import html_body_declared_encoding

    declared = html_body_declared_encoding(data) if data.startswith(b"<") else None
    encoding = encoding or declared or json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileRefused(
            f"Line {line} is not {encoding} text. Name the file's encoding, such as cp1252 or shift_jis.", "encoding"
        ) from None
    except (LookupError, ValueError):
        raise FileRefused(f"{quote(encoding)} is no text encoding. Name one such as cp1252.", "encoding") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _pick_reader(text: str, report: Report) -> tuple[str, Iterator[RawEntry]]:
    if not text or text.isspace():
        return "empty file", iter(())
    if re.match(r"\s*<", text):
        if pinboard_xml.recognises(text):
            return "Pinboard or Delicious XML", pinboard_xml.read(text)
        if netscape.recognises(text):
            return "bookmark HTML", netscape.read(text)
    elif json_files.recognises_lines(text):
        return "JSON Lines", json_files.read_lines(text)
    elif re.match(r"\s*(\{|\[\s*[\[{\]])", text):
        return "JSON", json_files.read(text)
    # A table's cell may quote BibTeX, so look for the header only above the first such entry.
    elif header := csv_table.find_header(bibtex.OPENING.split(text, maxsplit=1)[0]):
        return "CSV", csv_table.read(text, header, report)
    elif bibtex.OPENING.search(text):
        return "BibTeX", bibtex.read(text)
    opening = text.lstrip().partition("\n")[0]
    raise FileRefused(
        f"This file, which starts with {quote(opening)}, is in no known format. Import bookmark HTML, JSON, "
        "JSON Lines, Pinboard XML, BibTeX, or CSV with a header row that has a column named url."
    )
