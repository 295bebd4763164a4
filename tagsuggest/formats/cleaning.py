"""The rules that all formats share, which turn raw entries into records."""

import re
from collections.abc import Sequence
from datetime import datetime

from tagsuggest.formats.dates import is_day_first, parse_date
from tagsuggest.formats.privacy import is_public
from tagsuggest.formats.records import Options, RawEntry, Record, Report, tidy
from tagsuggest.formats.separators import settle_separators
from tagsuggest.formats.tags import tags_of

# A scheme or an opaque id's prefix, a bare host name, or the relative address that Shaarli gives a note.
ADDRESS = re.compile(r"[a-zA-Z][\w+.-]*:\S|[\w-]+(\.[\w-]+)+([/?#:]|$)|[?/]\S")
NOTES_START, NOTES_END = "[linkding-notes]", "[/linkding-notes]"


def clean(entries: Sequence[RawEntry], options: Options, report: Report) -> list[Record]:
    day_first = is_day_first(entries, options.date_order)
    if not options.tag_separator:
        settle_separators(entries, report)
    _report_unread(entries, report)
    records = []
    for entry in entries:
        ours = entry.hidden_tags is not None
        url = entry.url.strip()
        if fault := entry.fault or _address_fault(url, ours):
            report.skipped[fault].add(entry.where, url)
            continue
        description, notes = (entry.description, entry.notes) if ours else _move_notes(entry)
        tags, hidden_tags = tags_of(entry, options, report)
        records.append(
            Record(
                url=url,
                title=tidy(entry.title, exact=ours),
                description=tidy(description, exact=ours),
                notes=tidy(notes, exact=ours),
                tags=tags,
                hidden_tags=hidden_tags,
                unconfirmed_tags=tuple(entry.unconfirmed_tags),
                time=_time(entry, day_first, report),
                public=is_public(entry, report),
                user=entry.user.strip(),
                where=entry.where,
            )
        )
    return records


def _report_unread(entries: Sequence[RawEntry], report: Report) -> None:
    first_places: dict[str, str] = {}
    for entry in entries:
        for name in entry.unread:
            first_places.setdefault(name, entry.where)
    for name, where in first_places.items():
        report.remarks["columns not read"].add(where, name)


def _address_fault(url: str, ours: bool) -> str:
    if not url:
        return "no URL"
    if ours:
        return ""
    if url.startswith("place:"):
        return "a saved search of Firefox's, not a bookmark"
    return "" if ADDRESS.match(url) else "not a URL"


def _move_notes(entry: RawEntry) -> tuple[str, str]:
    """linkding exports private notes inside the description."""
    before, _, rest = entry.description.partition(NOTES_START)
    notes, _, after = rest.partition(NOTES_END)
    return before + after, "\n\n".join(filter(None, [entry.notes, notes]))


def _time(entry: RawEntry, day_first: bool, report: Report) -> datetime | None:
    try:
        return parse_date(entry.time, day_first=day_first)
    except ValueError:
        report.remarks["unreadable dates, imported as undated"].add(entry.where, entry.time)
        return None
