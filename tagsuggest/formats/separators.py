"""Where one tag ends and the next begins, in files whose format leaves that open."""

import re
from collections.abc import Sequence

from tagsuggest.formats.records import RawEntry, Report

# The semicolon of `tl;dr` separates nothing.
MARKS = {",": ",", "|": r"\|", ";": r";(?![dD][rR]\b)"}
OTHER_MARKS = {
    separator: re.compile("|".join(pattern for mark, pattern in MARKS.items() if mark != separator))
    for separator in (*MARKS, " ")
}
SPLIT_AT_SPACES = "tag lists split at spaces (set the tag separator to comma to keep phrases)"
KEPT_WHOLE = "phrases kept as one tag (set the tag separator to space to split them)"
MIXED = "tag lists with another separator than the rest (set the tag separator if they are split wrongly)"


def settle_separators(entries: Sequence[RawEntry], report: Report) -> None:
    """Give each tag list the separator that the file mostly uses, unless the list plainly has its own."""
    for entry in entries:
        if entry.tag_separator == " " and isinstance(entry.tags, str):
            entry.tags = f"{entry.tags} ".replace(", ", " ")  # such a service has no phrases, whatever people type
    lists = [(entry, entry.tags) for entry in entries if isinstance(entry.tags, str) and not entry.tag_separator]
    usual = _usual_separator(lists, report)
    for entry, text in lists:
        separator = usual
        if other := OTHER_MARKS[separator].search(text):
            report.remarks[MIXED].add(entry.where, text)
            # Among lists split at spaces, `10,000hours` is a tag, but `trains,` is not.
            has_its_own = f"{other[0]} " in text if separator == " " else separator not in text
            if has_its_own:
                separator = other[0]
        entry.tag_separator = separator


def _usual_separator(lists: list[tuple[RawEntry, str]], report: Report) -> str:
    """The commonest mark, or a space if the lists that lack this mark far outweigh those that have it."""
    marked = {mark: list(filter(re.compile(MARKS[mark]).search, (text for _, text in lists))) for mark in MARKS}
    mark = max(marked, key=lambda mark: len(marked[mark]))
    unmarked = [(entry, text) for entry, text in lists if mark not in text]
    spaced = [(entry, text) for entry, text in unmarked if len(text.split()) > 1 and not OTHER_MARKS[mark].search(text)]
    if spaced:
        # What stands between marks elsewhere in the file is a phrase, and says nothing for spaces.
        phrases = {tag.strip() for text in marked[mark] for tag in text.split(mark)}
        spaced = [(entry, text) for entry, text in spaced if text.strip() not in phrases]
    spaces = sum(len(text.split()) - 1 for _, text in spaced)
    at_spaces = spaces > 0 and spaces > sum(_weight(text, mark) for text in marked[mark])
    if at_spaces or len(spaced) >= len(marked[mark]):
        for entry, text in spaced:
            report.remarks[SPLIT_AT_SPACES if at_spaces else KEPT_WHOLE].add(entry.where, text)
    return " " if at_spaces else mark


def _weight(text: str, mark: str) -> int:
    """How many spaces a list with the mark outweighs. More if it shows that this person's tags can be phrases."""
    pieces = re.split(rf"(?<!\d){re.escape(mark)}|{re.escape(mark)}(?!\d)", text)
    return 4 if len(pieces) > 1 and any(len(piece.split()) > 1 for piece in pieces) else 2
