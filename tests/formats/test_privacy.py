"""What a file keeps from other people stays kept from them."""

import json

import pytest

from tests.formats.files import counts, only_record, read_text

URL = "https://e.test/"
DOUBT = {"privacy marks not understood, taken as private": 1}


@pytest.mark.parametrize(
    ("column", "public", "private", "doubtful"),
    [
        ("Privacy", ["no", "FALSE", "Public"], ["yes", "TRUE", "Private"], ["0", "1", "x", "friends"]),
        ("Visibility", ["yes", "public"], ["no", "private"], ["0", "1", "", "unlisted"]),
        ("Public", ["yes", "1", "public"], ["no", "0", "private"], ["x", "", " "]),
        ("Is Shared", ["true"], ["false"], [""]),
        ("Private?", ["no", "0", "public"], ["yes", "1", "x", "private"], ["WAHR"]),
        ("Hidden", [], ["yes"], ["later"]),
    ],
)
def test_a_value_is_read_by_its_column(column, public, private, doubtful):
    for value in public + private + doubtful:
        [record], report = read_text(f"url,{column}\n{URL},{value}")
        assert record.public is (value in public), value
        assert counts(report.remarks) == (DOUBT if value in doubtful else {}), value


def test_an_empty_private_cell_and_a_null_are_no_marks():
    assert only_record(f"url,private,privacy\n{URL},,").public is None
    assert only_record(json.dumps({"url": URL, "public": None})).public is None


@pytest.mark.parametrize("column", ["hidden", "secret", "confidential"])
def test_not_being_hidden_is_no_consent_to_share(column):
    assert only_record(f"url,{column}\n{URL},false").public is None


@pytest.mark.parametrize("marks", [{"public": True, "visibility": "private"}, {"private": False, "is_private": True}])
def test_one_private_mark_outweighs_the_others(marks):
    assert only_record(json.dumps({"url": URL} | marks)).public is False


@pytest.mark.parametrize("others", [{}, {"user": "ana"}, {"public": True, "notes": ""}, {"hidden_tags": [], "id": 1}])
def test_a_dot_hides_nothing_in_our_json_lines(others):
    record = only_record(json.dumps({"url": URL, "tags": [".net"]} | others))
    assert (record.tags, record.hidden_tags) == ((".net",), ())


@pytest.mark.parametrize("layout", ["{}", "[{}]"])
@pytest.mark.parametrize("others", [{"private": False}, {"id": 1}, {"tags": ".gift books"}])
def test_a_dot_hides_a_tag_in_another_tools_json(others, layout):
    post = {"user": "ana", "url": URL, "time": None, "tags": [".gift", "books"]} | others
    record = only_record(layout.format(json.dumps(post)))
    assert (record.user, record.tags, record.hidden_tags) == ("ana", (".gift", "books"), (".gift",))


def test_linkding_notes_in_json_lines_become_private_notes():
    record = only_record(json.dumps({"url": URL, "description": "Seen[linkding-notes]Unseen[/linkding-notes]"}))
    assert (record.description, record.notes) == ("Seen", "Unseen")
