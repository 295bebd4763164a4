"""JSON Lines, and the JSON of Firefox, Pinboard, Delicious and wallabag."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tagsuggest.formats import firefox, wallabag
from tagsuggest.formats.cleaning import NOTES_START
from tagsuggest.formats.fields import entry_from, has_url
from tagsuggest.formats.records import FileRefused, RawEntry

LIST_KEYS = ("posts", "bookmarks", "entries", "items", "links", "results")
NATIVE_KEYS = {
    *("user", "url", "title", "description", "tags", "time"),
    *("public", "notes", "hidden_tags", "unconfirmed_tags"),
}
_DECODER = json.JSONDecoder(strict=False)


def recognises_lines(text: str) -> bool:
    """Whether the file has one object a line. A second line decides it even if the first is damaged."""
    if re.match(r"\s*\{[^\n]*[^\s,\[{][^\S\n]*\n\s*\{", text):
        return True
    if not re.match(r'\s*\{(?![^\n]*"(children|posts)")', text):
        return False
    try:
        return has_url(json.loads(text.lstrip().partition("\n")[0]))
    except (ValueError, RecursionError):
        return False


def read_lines(text: str) -> Iterator[RawEntry]:
    number, counted_to = 1, 0
    for line in re.finditer(r"\S.*", text):
        number += text.count("\n", counted_to, line.start())
        counted_to = line.end()
        where = f"line {number}"
        try:
            item = _DECODER.decode(line[0])
        except ValueError:
            yield RawEntry(where, fault="not valid JSON")
            continue
        yield _entry(item, where, required={"url"})


def read(text: str) -> Iterator[RawEntry]:
    try:
        document = _DECODER.decode(text)
    except ValueError as error:
        raise FileRefused(f"The file is not valid JSON: {error}. Correct it there, or export it again.") from None
    if isinstance(document, dict) and "children" in document:
        yield from firefox.read(document)
        return
    for number, item in enumerate(_items(document), start=1):
        yield _entry(item, f"entry {number}", required={"url", "user", "time"})


def _items(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    for key in LIST_KEYS:
        if isinstance(items := document.get(key), list):
            return items
    if has_url(document):
        return [document]
    raise FileRefused(f"This JSON has no list of bookmarks, either at the top or under {', '.join(LIST_KEYS)}.")


def _entry(item: Any, where: str, required: set[str]) -> RawEntry:
    """An object that has all the `required` keys may name its owner, and may be one of ours."""
    if not isinstance(item, dict):
        return RawEntry(where, fault="not a JSON object")
    entry = entry_from(item, where)
    if item.keys() >= required:
        entry.user = "" if item.get("user") is None else str(item["user"])
        if entry.hidden_tags is None and _looks_native(item, entry):
            entry.hidden_tags = ()
    if not entry.description and isinstance(item.get("content"), str):
        entry.description = wallabag.article_text(item["content"])
    return entry


def _looks_native(item: dict[str, Any], entry: RawEntry) -> bool:
    """Another tool gives itself away by a key of its own, by tags in one string, or by linkding's notes."""
    return item.keys() <= NATIVE_KEYS and not isinstance(item.get("tags"), str) and NOTES_START not in entry.description
