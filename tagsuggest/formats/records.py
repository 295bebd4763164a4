"""What the readers take and give."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from tagsuggest.errors import InvalidInput

MAX_FILE_BYTES = 100_000_000
MAX_JSON_LINES_BYTES = 500_000_000  # our own format, which may hold a whole site
MAX_ENTRIES = 1_000_000
MAX_NESTING = 100

TAG_SEPARATORS = {"comma": ",", "space": " ", "pipe": "|", "semicolon": ";"}
DATE_ORDERS = ("day-first", "month-first")


class FileRefused(InvalidInput):
    """The file as a whole cannot be read. `field` is "file", or the option that would settle the matter."""

    def __init__(self, message: str, option: str = "file") -> None:
        super().__init__(message, field=option)


@dataclass(frozen=True)
class Options:
    encoding: str = ""
    date_order: str = ""
    tag_separator: str = ""
    folders_as_tags: bool = False
    max_bytes: int | None = None  # in place of the two limits above
    max_entries: int = MAX_ENTRIES


@dataclass(slots=True)
class RawEntry:
    """One entry of a file, its values as the file spells them."""

    where: str
    url: str = ""
    title: str = ""
    description: str = ""
    notes: str = ""
    # Text is split at `tag_separator` or, if the format has none, at the one that the file is seen to use.
    tags: str | Sequence[str] = ()
    tag_separator: str = ""
    # Only our own exports list hidden tags. Their text is taken as it stands, free of other services' conventions.
    hidden_tags: Sequence[str] | None = None
    unconfirmed_tags: Sequence[str] = ()
    folders: Sequence[str] = ()
    time: str = ""
    # Each mark's name, as `privacy.MEANINGS` spells it, and its value.
    privacy: Sequence[tuple[str, str]] = ()
    user: str = ""
    # The columns or keys whose values were passed over, because a better one gave the same field.
    unread: Sequence[str] = ()
    # Why the entry cannot be read, if it cannot.
    fault: str = ""


@dataclass(slots=True)
class Record:
    """One bookmark. `time` and `public` are None where the file does not say.

    `tags` holds them all: those that others never see, and those that were applied without review, too.
    """

    url: str
    title: str = ""
    description: str = ""
    notes: str = ""
    tags: tuple[str, ...] = ()
    hidden_tags: tuple[str, ...] = ()
    time: datetime | None = None
    public: bool | None = None
    user: str = ""
    unconfirmed_tags: tuple[str, ...] = ()
    where: str = field(default="", compare=False)


@dataclass
class Tally:
    """How often something happened, and the first few places."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, where: str, value: str = "") -> None:
        self.count += 1
        if len(self.examples) < 3:
            self.examples.append(f"{where}: {quote(value)}" if value else where)

    def __str__(self) -> str:
        return "; ".join([*self.examples, "…"][: self.count])


@dataclass
class Report:
    """What became of a file's entries: each one is either a record or counted in `skipped`, under its reason."""

    format: str = ""
    entries: int = 0
    skipped: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    remarks: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))


def tidy(text: str, *, exact: bool) -> str:
    """Text without padding and in one Unicode form, unless it is to round-trip exactly."""
    return text if exact else unicodedata.normalize("NFC", text.replace("\0", "").strip())


def quote(value: str) -> str:
    """A value from a file, made short and safe for a terminal."""
    return repr(value if len(value) <= 60 else value[:60] + "…")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise FileRefused(f"The file is nested more than {MAX_NESTING} levels deep, which is the limit.")
