import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from tagsuggest.formats.records import Record
from tagsuggest.formats.writing import WRITERS
from tests.formats.files import records_of

PIECES = [*"aé料,;|\"'<>&=[]\\", "<DT><A ", "</DL>", "<br>", "&amp;", "[linkding-notes]", "no_tag", "e\u0301"]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join).map(str.strip)
texts = st.lists(words, max_size=3).flatmap(lambda parts: st.sampled_from(" \n\t").map(lambda gap: gap.join(parts)))


@st.composite
def records(draw):
    starts = draw(st.lists(st.sampled_from([".a", "b", "=c", "[d", "two words"]), unique=True))
    tags = [start + draw(words) for start in starts]
    hidden = tuple(tags[draw(st.integers(0, len(tags))) :])
    time = draw(st.none() | st.integers(10**8, 2 * 10**9).map(lambda seconds: datetime.fromtimestamp(seconds, UTC)))
    text = [draw(texts) for _ in range(3)]
    return Record("https://e.test/?" + draw(words), *text, tuple(tags), hidden, time, draw(st.booleans()), "ana")


def tags_sorted(record):
    return replace(record, tags=sorted(record.tags), hidden_tags=sorted(record.hidden_tags))


def written(extension, bookmarks):
    return "".join(WRITERS[extension].write(bookmarks))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(records(), max_size=3))
def test_every_format_round_trips(bookmarks):
    assert records_of(written("jsonl", bookmarks)) == bookmarks
    ownerless = [replace(record, user="") for record in bookmarks]
    assert records_of(written("csv", bookmarks)) == ownerless
    # HTML lists hidden tags apart, and so loses their place among the others.
    assert list(map(tags_sorted, records_of(written("html", bookmarks)))) == list(map(tags_sorted, ownerless))


def test_a_formula_stays_text_in_a_spreadsheet():
    record = Record("https://e.test/", title="@SUM(A1)", description="-2", notes="+x", tags=("=1+1",))
    [row] = csv.DictReader(io.StringIO(written("csv", [record])))
    assert [row[name] for name in ("title", "description", "notes", "tags")] == ["'@SUM(A1)", "'-2", "'+x", "'=1+1"]


def test_other_services_are_not_handed_a_hidden_tag_as_an_ordinary_one():
    record = Record("https://e.test/", tags=("books", "secret", ".gift"), hidden_tags=("secret", ".gift"))
    assert ' TAGS="books,.gift"' in written("html", [record])


def test_a_tag_that_looks_like_a_list_round_trips():
    bookmarks = [Record("https://e.test/", tags=(tag,), public=False) for tag in ("[a]", "('a')", "{'a'}")]
    assert records_of(written("csv", bookmarks)) == bookmarks
