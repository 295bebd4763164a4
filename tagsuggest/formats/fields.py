"""The names that services give to a bookmark's fields, in CSV headers, JSON keys and XML attributes."""

import ast
import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from tagsuggest.formats.dates import join_date_and_time
from tagsuggest.formats.privacy import MEANINGS
from tagsuggest.formats.records import RawEntry

# Each field's names, best first, as `fold` spells them.
NAMES = {
    "url": ["url", "href", "uri", "link", "address", "weblink", "webaddress", "linkurl", "pageurl", "website"],
    "title": ["title", "name", "pagetitle", "linktitle", "headline"],
    "description": ["description", "extended", "note", "desc", "selection", "excerpt", "summary", "abstract"],
    "notes": ["notes", "comments", "comment", "annotations", "highlights"],
    "tags": ["tags", "tag", "tagnames", "keywords", "labels", "label", "categories", "category"],
    "hidden_tags": ["hiddentags"],
    "unconfirmed_tags": ["unconfirmedtags"],
    "folder": ["folder", "folders", "collection"],
    "time": [
        *("time", "created", "createdat", "createdon", "datecreated", "timeadded", "dateadded", "adddate", "added"),
        *("addedat", "addedon", "saved", "savedat", "datesaved", "timestamp", "datetime", "date"),
    ],
    "privacy": list(MEANINGS),
}
KNOWN_NAMES = {name for names in NAMES.values() for name in names}
# A list in a cell, as JSON, pandas, NumPy or YAML writes it. `QUOTED` admits only valid Python strings.
BRACKETED = re.compile(r"""\s*+(?:\[\s*+(?:u?['"].*|[^\[\]]*)\]|[({]\s*+u?['"].*[)}])\s*+""", re.DOTALL)
ESCAPE = r"""\\(?:[\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})"""
UNQUOTABLE = r"\\\n\r\0\ud800-\udfff"
QUOTED = rf"""u?(?:'(?:[^'{UNQUOTABLE}]|{ESCAPE})*+'|"(?:[^"{UNQUOTABLE}]|{ESCAPE})*+")"""
LIST_ITEM = re.compile(rf"({QUOTED})(?![^\s,])|([^\s,][^,]*+)")


@lru_cache(maxsize=256)
def fold(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


@lru_cache(maxsize=64)
def _sources(keys: tuple[str, ...]) -> dict[str, list[str]]:
    """For each field that these keys hold, its keys, best first."""
    by_name = {fold(key): key for key in reversed(keys)}
    sources = {field: [by_name[name] for name in names if name in by_name] for field, names in NAMES.items()}
    if _is_delicious_style(keys) and "description" in by_name:
        sources["title"] = [sources["description"].pop(0)]
    return {field: found for field, found in sources.items() if found}


def _is_delicious_style(keys: tuple[str, ...]) -> bool:
    """Delicious's API and Pinboard's call the title `description`."""
    names = set(map(fold, keys))
    return bool(names & {"href", "extended"}) and names.isdisjoint(NAMES["title"])


def has_url(keys: Iterable[str]) -> bool:
    return "url" in _sources(tuple(keys))


def entry_from(values: Mapping[str, Any], where: str) -> RawEntry:
    keys = tuple(values)
    entry = RawEntry(where, tag_separator=" " if "extended" in values and "href" in values else "")  # Pinboard
    texts = {}
    for field, sources in _sources(keys).items():
        if field == "privacy":
            entry.privacy = [(fold(key), _text(values[key])) for key in sources if values[key] is not None]
            continue
        # PHP writes `false` for a missing text.
        found = [value for key in sources if (value := values[key]) not in (None, "", []) and value is not False]
        if len(found) > 1 and field not in ("description", "notes"):
            filled = {key: values[key] for key in sources if values[key] in found}
            if field == "time":
                filled = join_date_and_time({key: _text(value).strip() for key, value in filled.items()})
            found = list(filled.values())
            entry.unread = [*entry.unread, *(key for key, value in filled.items() if value != found[0])]
        if field == "hidden_tags":
            entry.hidden_tags = _list(found[0]) if found else ()
        elif not found:
            continue
        elif field == "tags":
            entry.tags = _tags(found[0], entry.tag_separator)
        elif field == "unconfirmed_tags":
            entry.unconfirmed_tags = _list(found[0])
        elif field == "folder":
            entry.folders = _text(found[0]).split("/")
        else:
            texts[field] = found
            setattr(entry, field, _text(found[0]))
    # A post has one description. Any other text that came with it is kept, out of other people's sight.
    if spare := texts.get("description", [])[1:] + texts.get("notes", [])[1:]:
        entry.notes = "\n\n".join(filter(None, [entry.notes, *map(_text, spare)]))
    return entry


def _tags(value: Any, separator: str) -> str | list[str]:
    if isinstance(value, str) and BRACKETED.fullmatch(value):
        is_a_tag = separator and re.fullmatch(r"""\[[^'",]+\]""", value)  # such as Pinboard's `[video]`
        return value if is_a_tag else _list(value)
    return value if isinstance(value, str) else _list(value)


def _list(value: Any) -> list[str]:
    if isinstance(value, str):
        value = _bracketed(value.strip()) if BRACKETED.fullmatch(value) else value.split(",")
    return [_text(item) for item in (value if isinstance(value, list | dict) else [value])]


def _bracketed(text: str) -> Any:
    try:
        # Instapaper puts a JSON list in a CSV cell, and so do we where a tag holds a comma.
        return json.loads(text)
    except ValueError:
        # Item by item, because NumPy writes no commas, and Python would read ['a' 'b'] as one string.
        return [ast.literal_eval(quoted) if quoted else bare for quoted, bare in LIST_ITEM.findall(text[1:-1])]


def _text(value: Any) -> str:
    """Any JSON value as text. Objects are tags or annotations, as wallabag writes them."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return _text([value.get(key) for key in ("label", "name", "quote", "text")])
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    return "" if value is None else str(value)
