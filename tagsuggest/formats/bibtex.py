"""BibTeX, as from BibSonomy, Zotero or JabRef. An entry's keywords are its tags."""

import re
from collections.abc import Iterator

from tagsuggest.engine.keys import fold, hash_key
from tagsuggest.formats.records import RawEntry

OPENING = re.compile(r"^[ \t]*+@\w+\s*+[{(]", re.MULTILINE)
# The fields in which BibSonomy, BibDesk and JabRef say when an entry was added. Its `year` is another matter.
DATE_FIELDS = ("added-at", "date-added", "creationdate", "timestamp", "urldate")
NOTE_FIELDS = ("description", "annote", "annotation", "comment", "note")


def read(text: str) -> Iterator[RawEntry]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import DuplicateBlockKeyBlock, Entry, ParsingFailedBlock

    for block in parse_string(text).blocks:
        where = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, DuplicateBlockKeyBlock):
            # Two works can share a citation key. The parser leaves the second half read, so give it a turn alone.
            block = parse_string(block.raw or "").blocks[0]
        if isinstance(block, Entry):
            entry = _entry({field.key.lower(): str(field.value) for field in block.fields}, where)
            if block.key and not entry.url:
                entry.url = _key_address(block.key, entry.title)
            yield entry
        elif isinstance(block, ParsingFailedBlock):
            yield RawEntry(where, fault="not valid BibTeX: look for an unclosed brace or a repeated field")


def _entry(fields: dict[str, str], where: str) -> RawEntry:
    from tagsuggest.formats.latex import plain_text

    return RawEntry(
        where,
        url=_address(fields),
        title=plain_text(fields.get("title", "")),
        description=plain_text(fields.get("abstract", "")),
        notes="\n\n".join(plain_text(fields[name]) for name in NOTE_FIELDS if name in fields),
        tags=plain_text(fields.get("keywords") or fields.get("keyword") or fields.get("tags", "")),
        time=next((fields[name] for name in DATE_FIELDS if name in fields), ""),
    )


def _address(fields: dict[str, str]) -> str:
    url, doi = (re.sub(r"\\url|\\(?=[_%&#~$])|[{}]", "", fields.get(name, "")).strip() for name in ("url", "doi"))
    if url:
        return url
    if doi:
        return "https://doi.org/" + re.sub(r"^(https?://(dx\.)?doi\.org/|doi:\s*)", "", doi, flags=re.IGNORECASE)
    return ""


def _key_address(key: str, title: str) -> str:
    """With a digest of the title, since two works can have one key, in one file or in two."""
    letters = re.sub(r"\W+", "", fold(title))
    return f"bibtex:{key}-{hash_key(letters) % 16**8:08x}" if letters else f"bibtex:{key}"
