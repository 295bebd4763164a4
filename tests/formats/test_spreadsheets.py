"""CSV as people save it, and the dates in it."""

from datetime import UTC, datetime

import pytest

from tagsuggest.formats.records import FileRefused, Record
from tests.formats.files import counts, only_record, read_text, records_of


@pytest.mark.parametrize(
    "text",
    [
        'url,title,tags\nhttps://e.test/,"Tea, hot","a,b"',
        "url;title;tags\nhttps://e.test/;Tea, hot;a,b",
        "url\ttitle\ttags\nhttps://e.test/\tTea, hot\ta,b",
        ' URL , Title , TAGS \nhttps://e.test/, "Tea, hot", "a,b"',
        "sep=;\nMy links;;\n;;\nurl;title;tags;\n\n;;;\nhttps://e.test/;Tea, hot;a,b;\n;;;",
        "Links\nURL:;https://service.test\nurl;title;tags\nhttps://e.test/;Tea, hot;a,b",
        '[Export]\n"tags","title","url"\n"a|b","Tea, hot","https://e.test/"',
    ],
)
def test_layouts(text):
    records, report = read_text(text)
    assert records == [Record("https://e.test/", "Tea, hot", tags=("a", "b"))]
    assert report.entries == 1


def test_every_odd_row_and_column_is_reported():
    text = "url,title,rating\nhttps://e.test/,Tea,5\nhttps://e.test/2,Tea, hot,5\nTotal,,10\n,No link,1"
    records, report = read_text(text)
    assert [record.title for record in records] == ["Tea"]
    assert [str(tally) for tally in report.skipped.values()] == ["line 3", "line 4: 'Total'", "line 5"]
    assert counts(report.remarks) == {"columns not read": 1}


def test_an_unclosed_quote_does_not_swallow_the_rows_after_it():
    with pytest.raises(FileRefused, match="line 2 has a stray or unclosed quote"):
        read_text('url,title\nhttps://e.test/1,"Open\nhttps://e.test/2,Two\n')


def test_a_very_long_cell_is_read_whole():
    assert len(only_record("url,description\nhttps://e.test/," + "x" * 200_000).description) == 200_000


def dated(*dates):
    return "url;date\n" + "".join(f"https://e.test/{number};{date}\n" for number, date in enumerate(dates))


@pytest.mark.parametrize(
    "date",
    [
        *("2024-03-25T18:00:00Z", "2024-03-25 19:00+01:00", "2024/03/25 18:00", "20240325180000", "25.03.2024 18:00"),
        *("3/25/24 6:00 PM", "Mon, 25 Mar 2024 13:00:00 EST", "March 25, 2024 at 6:00PM", "25/Mar/2024:21:00:00 +0300"),
        *("Mon Mar 25 2024 19:00:00 GMT+0100 (Central European Time)", "45376.75", "1711389600.0", "1.711389600E+09"),
        *("45376,75", "1711389600,0", "1,711389600E+09"),
    ],
)
def test_date_spellings(date):
    assert only_record(dated(date)).time == datetime(2024, 3, 25, 18, tzinfo=UTC)


@pytest.mark.parametrize("date", ["1.71E+09", "March 25", "12", "9" * 70, "2024-13-45", "1 May 2024 10:00 XYZ", "nan"])
def test_what_is_no_date_is_not_guessed(date):
    [record], report = read_text(dated(date))
    assert record.time is None
    assert counts(report.remarks) == {"unreadable dates, imported as undated": 1}


def test_day_or_month_first_is_settled_by_the_file_or_the_option():
    def month(*dates, **options):
        return records_of(dated(*dates), **options)[0].time.month

    assert month("01/02/2024", "25/02/2024") == month("01/02/2024", date_order="day-first") == 2
    assert month("01/02/2024", "02/25/2024") == month("01/02/2024", date_order="month-first") == 1
    assert month("2024/01/02", date_order="day-first") == 1
    for dates in (["01/02/2024"], ["01/02/2024", "25/02/2024", "02/25/2024"]):
        with pytest.raises(FileRefused, match=r"'01/02/2024' \(line 2\)") as refusal:
            month(*dates)
        assert refusal.value.field == "date_order"


@pytest.mark.parametrize("header", ["Date;Time", "Date added;Time added"])
@pytest.mark.parametrize(
    "cells",
    [
        "2024-03-25;18:00",
        "25.03.2024;18:00:00",
        "3/25/24;6:00 PM",
        "25 March 2024;6pm",
        "45376;18:00",
        "2024-03-25 00:00:00;18:00",
        "2024-03-25;19:00+01:00",
    ],
)
def test_a_date_and_a_time_in_columns_of_their_own(header, cells):
    [record], report = read_text(f"url;{header}\nhttps://e.test/;{cells}")
    assert (record.time, counts(report.remarks)) == (datetime(2024, 3, 25, 18, tzinfo=UTC), {})


@pytest.mark.parametrize("cells", ["2024-03-25;5 min", "45376;0,75", "1711324800;18:00"])
def test_a_time_that_cannot_be_joined_is_reported_and_costs_no_date(cells):
    [record], report = read_text(f"url;date;time\nhttps://e.test/;{cells}")
    assert record.time == datetime(2024, 3, 25, tzinfo=UTC)
    assert str(report.remarks["columns not read"]) == "line 2: 'time'"


def test_a_column_passed_over_for_a_better_one_is_reported_once():
    rows = ["https://e.test/1,Tea,Tea,,drinks,", *["https://e.test/2,Rye,Bread,a,cooking,rye"] * 2]
    records, report = read_text("\n".join(["url,title,name,tags,category,keywords", *rows]))
    assert [record.tags for record in records] == [("drinks",), ("a",), ("a",)]
    assert str(report.remarks["columns not read"]) == "line 3: 'name'; line 3: 'keywords'; line 3: 'category'"


@pytest.mark.parametrize("layout", ["{url}\t{title}\ta", "{title}\t{url}", "{url}\t{title}"])
@pytest.mark.parametrize("titles", [['"Open', "Two", 'A 12"'], ['"Open', '"Whole"'], ['"Tea" for two', "Two"]])
def test_quotes_are_text_in_a_tab_separated_file_that_quotes_nothing(layout, titles):
    rows = [layout.format(url="https://e.test/", title=title) for title in titles]
    records = records_of("\n".join([layout.format(url="url", title="title"), *rows]))
    assert [record.title for record in records] == titles


@pytest.mark.parametrize("title", ['A 12" record', "Tea\thot", "See\nhttps://e.test/2"])
def test_a_spreadsheets_tab_separated_file_keeps_its_quoting(title):
    cell = title.replace('"', '""')
    assert only_record(f'url\ttitle\ttags\nhttps://e.test/\t"{cell}"\ta').title == title


@pytest.mark.parametrize("titles", [['"Open quote', 'A 12"'], ['"Hello" world', "B"]])
def test_quotes_are_text_though_each_line_ends_with_a_spare_tab(titles):
    rows = [f"https://e.test/\t{title}\ttea\t" for title in titles]
    assert [record.title for record in records_of("\n".join(["url\ttitle\ttags", *rows]))] == titles


def test_a_quoted_tab_stays_in_its_cell_though_the_last_cell_is_empty():
    record = only_record('url\tnotes\tdescription\ttags\nhttps://e.test/\t"pin\t4711"\tAbout\t\n')
    assert (record.notes, record.description, record.tags) == ("pin\t4711", "About", ())


def test_rows_between_two_stray_quotes_are_reported():
    _, report = read_text('url,title\nhttps://e.test/1,"Open\nhttps://e.test/2,Two\nhttps://e.test/3,A 12"')
    assert str(report.remarks["rows that seem to hold other rows: look for a stray quote"]) == "line 2"
