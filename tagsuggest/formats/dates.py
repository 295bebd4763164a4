"""Dates in the spellings that exports and spreadsheets use. A time without a zone is UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tagsuggest.formats.records import FileRefused, RawEntry, quote

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
YEAR_2100 = 4_102_444_800
LONGEST_DATE = 80
# Few digits before an exponent mean that a spreadsheet has rounded the date away.
NUMBER = re.compile(r"-?\d+([.,]\d+)?|\d[.,]\d{8,}[eE]\+?\d\d?")
CLOCK = re.compile(r"\d\d?(:\d\d(:\d\d([.,]\d+)?)?|(?= ?[aApP]))(\s?[a-zA-Z.]{1,4}\b\.?){0,2} ?([+-][\d:]+)?")
# A few characters, such as `1800` or `5 min`, or a spreadsheet's fraction of a day.
NO_DATE = re.compile(r".{0,4}|(?!\d{5}).{5}|0[.,]\d+")
COMPACT_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d(\d{6})?")
DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?\d\d(\d\d)?(?!\d)")
ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2}
ZONE_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def is_day_first(entries: Iterable[RawEntry], date_order: str) -> bool:
    """Settle what 01/02/2024 means: by the option, or by a date in the file that can be read in only one way."""
    if date_order:
        return date_order == "day-first"
    proven = set()
    doubtful = None
    for entry in entries:
        if date := DAY_AND_MONTH.search(entry.time[:LONGEST_DATE]):
            first, second = int(date[1]), int(date[3])
            if (first > 12) != (second > 12):
                proven.add(first > 12)
            elif first != second and first <= 12:
                doubtful = doubtful or entry
    if doubtful and len(proven) != 1:
        raise FileRefused(
            f"The date {quote(doubtful.time)} ({doubtful.where}) could have the day or the month first. Say which.",
            "date_order",
        )
    return True in proven


def join_date_and_time(columns: dict[str, str]) -> dict[str, str]:
    """An entry's date columns, best first, with a column that holds only the time of day joined to the best date."""
    clocks = [name for name, text in columns.items() if CLOCK.fullmatch(text)]
    dates = [name for name, text in columns.items() if name not in clocks and not NO_DATE.fullmatch(text)]
    ordered = {name: columns[name] for name in (*dates, *columns)}
    if dates and clocks and (day := _day_alone(columns[dates[0]])):
        ordered[dates[0]] = f"{day} {ordered.pop(clocks[0])}"
    return ordered


def _day_alone(text: str) -> str:
    """The date, spelled so that a time can follow it, or nothing if it has a time of its own."""
    if re.fullmatch(r"[2-7]\d{4}", text):
        return _from_number(int(text)).date().isoformat()
    day = re.sub(r"[ T]0?0:00(:00)?$", "", text)
    return "" if ":" in day or NUMBER.fullmatch(day) else day


def parse_date(text: str, *, day_first: bool) -> datetime | None:
    """The instant that the text names, or None if it says that there is none. Raises ValueError if it is no date."""
    text = text.strip()
    if text in ("", "0"):
        return None
    if len(text) > LONGEST_DATE:
        raise ValueError(text)
    try:
        if NUMBER.fullmatch(text) and not COMPACT_DATE.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        moment = _from_words(text, day_first)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except ArithmeticError:
        raise ValueError(text) from None
    # Text with no year gets the year 1, and programs write that year or 9999 to mean "never".
    if not 1000 < moment.year < 9999:
        raise ValueError(text)
    return moment


def _from_number(number: float) -> datetime:
    if 20_000 < number < 80_000:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    # Seconds, milliseconds, microseconds or nanoseconds: only one of them gives a date after 1973 and before 2100.
    while abs(number) >= 1e11:
        number /= 1000
    if not 1e6 < abs(number) < YEAR_2100:
        raise ValueError(number)
    return EPOCH + timedelta(seconds=number)


def _from_words(text: str, day_first: bool) -> datetime:
    if not text.isdigit():
        with suppress(ValueError):
            return datetime.fromisoformat(text)

    from dateutil import parser

    # dateutil stumbles over a web server log's 10/Oct/2000:13:55:36, and reads GMT+0100 with the sign reversed.
    text = re.sub(r"(?<=/\d{4}):|(GMT|UTC)(?=[+-]\d)|\(.*\)$", " ", text)
    return parser.parse(
        text,
        default=datetime(1, 1, 1),
        dayfirst=day_first and bool(DAY_AND_MONTH.search(text)),
        tzinfos=_zone_offset,
    )


def _zone_offset(name: str | None, offset: int | None) -> int:
    if offset is not None or name is None:
        return offset or 0
    if name not in ZONE_HOURS:
        raise ValueError(name)
    return ZONE_HOURS[name] * 3600
