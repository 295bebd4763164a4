"""A URL, title and description as the terms that an index files them under."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from tagsuggest import limits
from tagsuggest.engine.keys import parse_url, resource_id
from tagsuggest.engine.memo import memo
from tagsuggest.engine.text import STOP_WORDS, term, word_term, words

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

MOST_WORDS = 72
_MOST_URL_WORDS = 12
_URL_NOISE = frozenset({"html", "htm", "shtml", "php", "asp", "aspx", "jsp", "cgi", "index", "www", "m", "en"})


class Place(NamedTuple):
    """Where a page is, from narrow to wide, as terms. Zero stands for a level that the URL lacks."""

    resource: int = 0
    section: int = 0
    host: int = 0
    site: int = 0


class Page(NamedTuple):
    place: Place
    title: list[str]
    description: list[str]
    url: list[str]  # the site's name comes first
    words: dict[int, str]  # each distinct word's term and first form: the title's, the URL's, then the description's

    def terms(self) -> list[int]:
        return [*filter(None, self.place), *self.words]


def read_page(url: str, title: str, description: str) -> Page:
    place, in_url = _read_url(url)
    in_title = words(title[: limits.ANALYSED_TITLE_LENGTH])
    in_description = words(description[: limits.ANALYSED_DESCRIPTION_LENGTH]) if description else []
    distinct: dict[int, str] = {}
    for word in in_title + in_url + in_description:
        if word not in STOP_WORDS:
            distinct.setdefault(word_term(word), word)
            if len(distinct) == MOST_WORDS:
                break
    return Page(place, in_title, in_description, in_url, distinct)


def _read_url(url: str) -> tuple[Place, list[str]]:
    key, host, path = parse_url(url)
    if not host:
        return Place(resource_id(url) if key else 0), []
    host_term, site_term, in_host = _read_host(host)
    folder, slash, _ = path[1:].partition("/")
    section = term(f"/{host}/{folder}") if slash else 0
    in_path = [word for word in words(unquote(path[:300])) if _is_readable(word)]
    return Place(resource_id(url), section, host_term, site_term), [*in_host, *in_path][:_MOST_URL_WORDS]


@memo(10_000)
def _read_host(host: str) -> tuple[int, int, tuple[str, ...]]:
    is_number = host.startswith("[") or host.rpartition(".")[2].isdigit()
    site = host if is_number else _suffixes().privatesuffix(host) or host
    name = f"{site.partition('.')[0]} {host.removesuffix(site)}"
    in_host = () if is_number else tuple(word for word in words(name) if _is_readable(word))
    return term(f"@{host}") if host != site else 0, term(f"@@{site}"), in_host


def _is_readable(word: str) -> bool:
    """Not a file ending, a date or a generated id."""
    if word.isalpha():
        return word not in _URL_NOISE
    return not word.isdigit() and (len(word) < 8 or not any(map(str.isdigit, word)))


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
