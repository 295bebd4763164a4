from datetime import UTC, datetime

import pytest

from tests.formats.files import counts, link, netscape, only_record, read_text, records_of


def test_blank_and_overlong_tags_are_dropped_and_the_import_goes_on():
    records, report = read_text(netscape(link(f'TAGS="a , ,b,{"x" * 300}"'), link(url="https://e.test/2")))
    assert [record.tags for record in records] == [("a", "b"), ()]
    [(reason, count)] = counts(report.remarks).items()
    assert reason.startswith("tags skipped for being over")
    assert count == 1


@pytest.mark.parametrize(
    "text",
    ["a <script> tag", "<!-- open", "<textarea>", "if a <b then", "use <dt> in a <dl> list", '<a href="x">y</a>'],
)
def test_bare_markup_in_a_description_is_text(text):
    lines = [link(url="https://e.test/1"), link(url="https://e.test/2"), f"<DD>{text}", link(url="https://e.test/3")]
    assert [record.description for record in records_of(netscape(*lines))] == ["", text, ""]


@pytest.mark.parametrize("query", ["?a=1&copy=2", "?a=1&reg_id=2&sect", "?a=>b&nope;x"])
def test_an_unescaped_url_is_unchanged(query):
    assert only_record(netscape(link(url="https://e.test/" + query))).url == "https://e.test/" + query


def test_entities_are_decoded_once():
    record = only_record(netscape(link(url="https://e.test/?a=1&amp;b=2", title="&amp;lt; &eacute; &#39;&#x41;")))
    assert (record.url, record.title) == ("https://e.test/?a=1&b=2", "&lt; é 'A")


@pytest.mark.parametrize("zeros", [0, 3, 6, 9])
def test_every_unit_of_add_date_is_the_same_instant(zeros):
    record = only_record(netscape(link(f'ADD_DATE="1600000000{"0" * zeros}"')))
    assert record.time == datetime(2020, 9, 13, 12, 26, 40, tzinfo=UTC)


def test_an_unreadable_date_is_reported_and_the_bookmark_kept():
    [record], report = read_text(netscape(link('ADD_DATE="soon"')))
    assert record.time is None
    assert str(report.remarks["unreadable dates, imported as undated"]) == "line 4: 'soon'"


@pytest.mark.parametrize(
    ("attribute", "public"), [("", None), ('PRIVATE="0"', True), ("private=1", False), ("PRIVATE='perhaps'", False)]
)
def test_privacy_marks(attribute, public):
    assert only_record(netscape(link(attribute))).public is public


def test_a_leading_dot_hides_a_tag():
    record = only_record(netscape(link('TAGS=".gift books"')))
    assert (record.tags, record.hidden_tags) == ((".gift", "books"), (".gift",))


def test_state_markers_are_not_tags():
    tags = "linkding:bookmarks.archived,linkding:archived,no_tag,system:unfiled,tea"
    assert only_record(netscape(link(f'TAGS="{tags}"'))).tags == ("tea",)


def test_linkding_notes_become_private_notes():
    record = only_record(netscape(link(), "<DD>Seen[linkding-notes]Unseen\nlines[/linkding-notes]"))
    assert (record.description, record.notes) == ("Seen", "Unseen\nlines")


def test_firefox_searches_and_a_cut_off_link_are_counted():
    records, report = read_text(netscape(link(url="place:sort=8"), link()) + '<DT><A HREF="https://e.te')
    assert (len(records), report.entries) == (1, 3)
    assert list(counts(report.skipped).values()) == [1, 1]


def test_spaces_separate_tags_only_where_nothing_speaks_for_commas():
    spaced = link('TAGS="night trains"')
    records, report = read_text(netscape(spaced))
    assert records[0].tags == ("night", "trains")
    assert any("tag separator" in remark for remark in report.remarks)
    assert only_record(netscape(spaced), tag_separator="comma").tags == ("night trains",)
    assert records_of(netscape(spaced, link('TAGS="a,b"')))[0].tags == ("night trains",)
    assert only_record(netscape(link('LAST_MODIFIED="1" TAGS="night trains"'))).tags == ("night trains",)


def test_folders_become_tags_on_request():
    text = netscape(
        '<DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Lesezeichenleiste</H3><DL><p>',
        "<DT><H3>Travel</H3>",
        "<DD>About the folder",
        "<DL><p><DT><H3>Night trains</H3><DL><p>",
        link('TAGS="travel"'),
        "</DL><p>",
        link(),
        "<DD>About the link",
        "<HR>",
        "</DL><p></DL><p>",
        link(),
    )
    records = records_of(text, folders_as_tags=True)
    assert [record.tags for record in records] == [("travel", "Night trains"), ("Travel",), ()]
    assert [record.description for record in records] == ["", "About the link", ""]
    assert [record.tags for record in records_of(text)] == [("travel",), (), ()]


def test_a_description_can_be_an_attribute():
    assert only_record(netscape(link('description="two\nlines"'))).description == "two\nlines"
