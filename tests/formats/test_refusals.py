import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagsuggest.formats import reading
from tagsuggest.formats.records import FileRefused
from tests.formats.files import link, netscape, only_record, read_text
from tests.formats.test_services import EXPORTS

LINE = b'{"url": "https://e.test/"}\n'
REFUSED = {
    "entities": ('<!DOCTYPE posts [<!ENTITY a "b">]><posts><post href="&a;"/></posts>', "entity declarations"),
    "deep xml": ("<posts>" + "<a>" * 200, "nested"),
    "deep json": ("[" * 200_000, "nested"),
    "deep firefox": ('{"children":[' * 150 + "]}" * 150, "nested"),
    "deep folders": (netscape("<DT><H3>a</H3><DL><p>" * 150), "nested"),
    "cut json": ('[{"url": "https://e.test/"},', "not valid JSON.*line 1"),
    "cut xml": ('<posts><post href="https://e.test/"/>', "not valid XML"),
    "cut gzip": (gzip.compress(LINE)[:-9], "damaged"),
    "other json": ('{"a": 1}', "no list of bookmarks"),
    "web page": ('<html><a href="https://e.test/">Home</a></html>', "no known format"),
    "no header": ("https://e.test/,Title", "column named url"),
    "wide table": ("url" + ",a" * 200, "200 columns"),
    "zip": (b"PK\x03\x04rest", "ZIP"),
    "firefox lz4": (b"mozLz40\0rest", "Backup"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause(case):
    content, cause = REFUSED[case]
    with pytest.raises(FileRefused, match=cause):
        read_text(content)


def test_limits_count_what_a_file_unpacks_to():
    assert read_text(gzip.compress(LINE * 3), max_bytes=len(LINE) * 3, max_entries=3)[1].entries == 3
    for content in (LINE * 100, gzip.compress(LINE * 100)):
        with pytest.raises(FileRefused, match=r"more than 0\.001 MB"):
            read_text(content, max_bytes=1000)
    with pytest.raises(FileRefused, match="more than 2 entries"):
        read_text(LINE * 3, max_entries=2)


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_json_lines_has_a_higher_limit_than_other_formats(monkeypatch, packed):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(reading, "MAX_JSON_LINES_BYTES", 5000)
    monkeypatch.setattr(reading, "OPENING_BYTES", 100)
    assert read_text(packed(LINE * 100))[1].entries == 100
    with pytest.raises(FileRefused, match=r"more than 0\.005 MB"):
        read_text(packed(LINE * 200))
    with pytest.raises(FileRefused, match=r"more than 0\.001 MB"):
        read_text(packed(netscape(link() * 100).encode()))


def test_a_fault_in_json_lines_is_placed_by_its_line():
    _, report = read_text(LINE + b"\n  \n" + LINE + b"\n{broken\n")
    assert report.skipped["not valid JSON"].examples == ["line 6"]


def test_a_legacy_encoding_must_be_declared_or_named():
    text = netscape(link(title="Чай"))
    with pytest.raises(FileRefused, match="Line 4 is not utf-8") as refusal:
        read_text(text.encode("cp1251"))
    assert refusal.value.field == "encoding"
    assert only_record(text.encode("cp1251"), encoding="cp1251").title == "Чай"
    declared = text.replace("<H1>", '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=windows-1251"><H1>')
    assert only_record(declared.encode("cp1251")).title == "Чай"
    with pytest.raises(FileRefused, match="no text encoding"):
        read_text(text, encoding="zip")


def test_an_empty_file_has_no_entries():
    records, report = read_text("")
    assert (records, report.entries, report.format) == ([], 0, "empty file")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(sorted(EXPORTS)),
    st.integers(0, 300),
    st.integers(0, 20),
    st.text('<>"{}[],:\\\n\0&@=0a', max_size=4),
)
def test_a_damaged_file_is_refused_or_fully_accounted_for(service, start, length, insert):
    text = EXPORTS[service][0]
    try:
        records, report = read_text(text[:start] + insert + text[start + length :])
    except FileRefused:
        return
    assert len(records) + sum(tally.count for tally in report.skipped.values()) == report.entries
