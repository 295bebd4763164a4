"""The Netscape bookmark file that browsers and most services write, and Pocket's HTML list.

These only look like HTML. Exporters leave descriptions and URLs unescaped, so an HTML parser loses every link after
a bare `<script>` or `<!--`, and turns `&reg_id=1` into `®_id=1`. Here only the format's own few tags are markup, and
whatever stands between them is text.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import chain, pairwise

from tagsuggest.formats.records import RawEntry, check_nesting

STRUCTURE = re.compile(
    r"""<(?:
        (?P<link> dt>\s*+<a(?=[\s>]) | a(?=\s[^<>]*?\b(?:add_date|time_added)\s*=) )
      | (?P<folder> dt>\s*+<h3(?=[\s>]) )
      | (?P<open> dl>(?=\s*+(?:<|\Z)) )
      | (?P<close> /dl>(?=\s*+(?:<|\Z)) )
    )""",
    re.IGNORECASE | re.VERBOSE,
)
TAG_END = re.compile(r"""(?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+>""")
ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++)))?""")
TITLE_END = re.compile(r"<(?:/(?:a|h3)\s*>|dd>)", re.IGNORECASE)
DESCRIPTION = re.compile(r"<dd>", re.IGNORECASE)
TRAILING_TAGS = ("<hr>", "<p>", "</dd>", "</dt>", "</body>", "</html>")
LINE_BREAK = re.compile(r"<br\s*/?>\n?", re.IGNORECASE)
ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w+));")
BROWSER_FOLDERS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}


def recognises(text: str) -> bool:
    return bool(re.search(r"NETSCAPE-Bookmark-file|<title>Pocket Export|<dt>\s*+<(a|h3)\b|time_added=", text, re.I))


def read(text: str) -> Iterator[RawEntry]:
    folders: list[str] = []
    heading = ""
    line, counted_to = 1, 0
    for mark, following in pairwise(chain(STRUCTURE.finditer(text), [None])):
        assert mark is not None
        body = text[mark.end() : following.start() if following else None]
        if mark.lastgroup == "link":
            line += text.count("\n", counted_to, mark.start())
            counted_to = mark.start()
            yield _link(body, f"line {line}", tuple(folders))
        elif mark.lastgroup == "folder":
            attributes, title, _ = _element(body)
            heading = title if BROWSER_FOLDERS.isdisjoint(attributes) else ""
        elif mark.lastgroup == "open":
            folders.append(heading)
            heading = ""
            check_nesting(len(folders))
        elif folders:
            folders.pop()


def _link(body: str, where: str, folders: tuple[str, ...]) -> RawEntry:
    attributes, title, rest = _element(body)
    if not attributes:
        return RawEntry(where, fault="a link that is cut off or has no address")
    value = ({name: unescape(text) for name, text in attributes.items()} if "&" in body else attributes).get
    entry = RawEntry(
        where,
        url=value("href", ""),
        title=title,
        description=_description(rest) or value("description", ""),
        notes=value("notes", ""),
        tags=value("tags", ""),
        folders=folders,
        time=value("add_date") or value("time_added", ""),
        privacy=(("private", value("private", "")),),
    )
    if "hidden_tags" in attributes:
        # Our own export, which writes a comma inside a tag as an entity.
        entry.tags, entry.hidden_tags, entry.unconfirmed_tags = (
            [unescape(tag) for tag in attributes.get(name, "").split(",") if tag]
            for name in ("tags", "hidden_tags", "unconfirmed_tags")
        )
    elif "last_modified" in attributes or "time_added" in attributes:
        # Firefox, Raindrop or Pocket, whose tags may hold spaces. The others leave the separator to be seen.
        entry.tag_separator = ","
    return entry


def _element(body: str) -> tuple[dict[str, str], str, str]:
    """Split `HREF="…">Title</A> …` into its attributes, its title and what follows."""
    tag = TAG_END.match(body)
    if tag is None:
        return {}, "", ""
    attributes = {name.lower(): double or single or bare for name, double, single, bare in ATTRIBUTE.findall(tag[0])}
    end = TITLE_END.search(body, tag.end())
    cut = end.start() if end else len(body)
    return attributes, unescape(body[tag.end() : cut].strip()), body[cut:]


def _description(rest: str) -> str:
    start = DESCRIPTION.search(rest)
    if start is None:
        return ""
    text = rest[start.end() :].strip()
    if "<" in text:
        for tag in reversed(TRAILING_TAGS):
            if text[-len(tag) :].lower() == tag:
                text = text[: -len(tag)].rstrip()
        text = LINE_BREAK.sub("\n", text)
    return unescape(text)


def unescape(text: str) -> str:
    """Decode only whole entities, with their semicolon: in `?a=1&copy=2` there is none."""
    return ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else html.unescape(entity[0])
