"""One bookmark, as each service exports it."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tagsuggest.formats.records import Record
from tests.formats.files import counts, only_record, read_text, records_of

URL = "https://rail.test/sleepers"
ISO = "2020-09-13T12:26:40Z"
FULL = Record(URL, "Sleepers", "By night", tags=("rail", "night trains"), time=datetime.fromisoformat(ISO))
BARE = replace(FULL, description="")
PINBOARD = replace(FULL, tags=("rail", "trains"), public=False)
PINBOARD_POST = {"href": URL, "description": "Sleepers", "extended": "By night", "time": ISO, "shared": "no"}
PINBOARD_POST["tags"] = "rail trains"
FIREFOX_LINK = {"uri": URL, "title": "Sleepers", "dateAdded": 1600000000000000, "tags": "rail,night trains"}
FIREFOX_LINK["annos"] = [{"name": "bookmarkProperties/description", "value": "By night"}]
COMMON = {"url": URL, "title": "Sleepers", "tags": ["rail", "night trains"]}

EXPORTS = {
    "pinboard json": (json.dumps([PINBOARD_POST]), PINBOARD),
    "pinboard api": (json.dumps({"user": "someone", "posts": [PINBOARD_POST]}), PINBOARD),
    "pinboard xml": (
        f'<?xml version="1.0"?>\n<posts user="someone"><post href="{URL}" time="{ISO}" description="Sleepers"'
        ' extended="By night" tag="rail trains" shared="no"/></posts>',
        PINBOARD,
    ),
    "delicious json": (
        json.dumps([COMMON | {"description": "By night", "created": "1600000000", "private": "0", "owner": "x"}]),
        replace(FULL, public=True),
    ),
    "firefox": (
        json.dumps({"root": "placesRoot", "children": [{"type": "text/x-moz-place-separator"}, FIREFOX_LINK]}),
        FULL,
    ),
    "wallabag": (
        json.dumps(
            [
                COMMON
                | {"content": "<style>p{}</style><p>By <b>night</b></p>", "created_at": "2020-09-13T14:26:40+0200"}
                | {"is_public": False, "annotations": [{"quote": "night", "text": "Book early"}]}
            ],
            indent=2,
        ),
        replace(FULL, public=False, notes="night\nBook early"),
    ),
    "pocket html": (
        f'<!DOCTYPE html><h1>Unread</h1><ul><li><a href="{URL}" time_added="1600000000" tags="rail,night trains">'
        "Sleepers</a></li></ul><h1>Read Archive</h1>",
        BARE,
    ),
    "pocket csv": (f"title,url,time_added,tags,status\nSleepers,{URL},1600000000,rail|night trains,unread", BARE),
    "raindrop": (
        f"id,title,note,excerpt,url,folder,tags,created\n"
        f'7,Sleepers,By night,Beds,{URL},Trips,"rail, night trains",{ISO}',
        replace(FULL, notes="Beds"),
    ),
    "diigo": (
        "title,url,tags,description,comments,annotations,created_at\n"
        f'Sleepers,{URL},"rail,night trains",By night,Mine,Marked,2020-09-13 12:26:40',
        replace(FULL, notes="Mine\n\nMarked"),
    ),
    "instapaper": (
        "URL,Title,Selection,Folder,Timestamp,Tags\n"
        f'{URL},Sleepers,By night,Unread,1600000000,"[""rail"",""night trains""]"',
        FULL,
    ),
    "any csv": (f"Name,Link,Summary,Labels,Date added\nSleepers,{URL},By night,rail; night trains,{ISO}", FULL),
    "bibtex": (
        f"% Saved today\n@article{{key,\n  Title = {{{{Sleepers}}}},\n  url = {{{URL}}},\n"
        f"  abstract = {{By\n night}},\n"
        "  keywords = {rail, night trains},\n  added-at = {2020-09-13T14:26:40.000+0200}\n}",
        FULL,
    ),
    "json lines": (
        json.dumps(COMMON | {"description": "By night", "time": ISO, "user": "ana", "hidden_tags": ["rail"]}),
        replace(FULL, user="ana", hidden_tags=("rail",)),
    ),
}
EXPORTS["json lines as a list"] = (f"[{EXPORTS['json lines'][0]}]", EXPORTS["json lines"][1])
SAVES = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n{text}\n  \n\n".encode(),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("service", EXPORTS)
def test_each_service_however_it_is_saved(service, save):
    text, expected = EXPORTS[service]
    records, report = read_text(SAVES[save](text))
    assert records == [expected]
    assert (report.entries, counts(report.skipped), counts(report.remarks)) == (1, {}, {})


def test_firefox_folders_and_old_style_tags():
    bookmark = {"uri": URL}
    tree = {
        "root": "placesRoot",
        "children": [
            {"root": "toolbarFolder", "title": "Barre", "children": [{"title": "Trips", "children": [bookmark]}]},
            {"root": "tagsFolder", "title": "Tags", "children": [{"title": "rail", "children": [bookmark]}]},
        ],
    }
    assert [record.tags for record in records_of(json.dumps(tree), folders_as_tags=True)] == [("Trips",), ("rail",)]


def test_json_lines_counts_bad_lines_and_keeps_tags_as_they_are():
    good = json.dumps({"url": "lastfm:artist:52", "tags": [".net", "no_tag", 1984], "user": 7, "title": None})
    [record], report = read_text("\n".join(['{"url": "cut off', good, "[]", "{}"]))
    assert record == Record("lastfm:artist:52", tags=(".net", "no_tag", "1984"), user="7")
    assert counts(report.skipped) == {"not valid JSON": 1, "not a JSON object": 1, "no URL": 1}


def test_false_for_a_missing_text_is_no_text():
    record = only_record(
        json.dumps([{"href": "https://e.test/", "description": False, "extended": False, "tags": "a"}])
    )
    assert (record.title, record.description) == ("", "")


def test_one_format_inside_another_does_not_mislead():
    assert only_record(json.dumps([{"url": URL, "tags": ["link", "title"]}], indent=1)).tags == ("link", "title")
    assert only_record(f'url,notes\n{URL},"Cite:\n@book{{k,\n}}"').url == URL
    assert only_record("@book{k, keywords = {a,\nlink, title,\nb}}").tags == ("a", "link", "title", "b")


def test_bibtex_addresses_repeated_keys_and_broken_entries():
    records, report = read_text(
        r"""@string{x = "y"}
@book{a, url = {https://e.test/a\_b?x=1\&y=~2}}
@book{a, doi = {https://doi.org/10.1/x\_y}}
@book{broken, title = {Open
@book{c, year = 2001, timestamp = {Mon, 02 Mar 2020 10:00:00 +0100}}"""
    )
    assert [record.url for record in records] == ["https://e.test/a_b?x=1&y=~2", "https://doi.org/10.1/x_y", "bibtex:c"]
    assert records[2].time == datetime(2020, 3, 2, 9, tzinfo=UTC)
    assert (report.entries, list(counts(report.skipped).values())) == (4, [1])


def test_different_works_with_one_citation_key_keep_addresses_of_their_own():
    def addresses(*titles):
        return [record.url for record in records_of("\n".join(f"@book{{k, title = {{{t}}}}}" for t in titles))]

    cats, volcanoes, cats_again = addresses("Cats", "Volcanoes", "{CATS}.")
    assert cats == cats_again != volcanoes
    # The rest of the file has no say in an address, so the next import finds the saved post.
    assert addresses("Volcanoes", "Tea", "Cats")[::2] == [volcanoes, cats]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"G{\"o}del, Fran\c{c}ois, na\"{\i}ve, Stra\ss e", "Gödel, François, naïve, Straße"),
        (r"50% more \& 5\% less", "50% more & 5% less"),
        (r"\emph{Deep} {RNA} in \LaTeX{} 1--2~a {\textless}3", "Deep RNA in LaTeX 1–2 a <3"),
    ],
)
def test_latex_becomes_plain_text(latex, text):
    assert only_record(f"@misc{{k, title = {{{latex}}}}}").title == text
