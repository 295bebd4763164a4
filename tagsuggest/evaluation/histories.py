"""A history to evaluate on, from a bookmark file."""

from collections.abc import Iterable
from pathlib import Path

from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import owner_id
from tagsuggest.engine.memory import Sample
from tagsuggest.formats.reading import read
from tagsuggest.formats.records import Options, Record


def from_file(path: Path, options: Options | None = None) -> list[Sample]:
    """Posts are public unless the file says otherwise. Those of equal time keep the file's order."""
    with path.open("rb") as file:
        records, _ = read(file, options or Options())
    return in_time_order(Sample(_entry(record), record.public is not False) for record in records)


def in_time_order(samples: Iterable[Sample]) -> list[Sample]:
    return sorted(samples, key=lambda sample: sample.entry.created)


def _entry(record: Record) -> Entry:
    left_out = {*record.hidden_tags, *record.unconfirmed_tags}
    tags = [tag for tag in record.tags if tag not in left_out]
    created = record.time.timestamp() if record.time else 0
    return Entry(owner_id(record.user), record.url, record.title, record.description, tags, created)
