"""When two tags, or two URLs, are the same. Stored ids rest on these rules, so changing one needs a migration."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from tagsuggest.engine.memo import memo

RULES_VERSION = 1
NOBODY = 0

# Zero-width spaces, soft hyphens, direction marks and emoji presentation selectors. Joiners carry meaning, and stay.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff]")
_WEB_ADDRESS = re.compile(
    r"(?:https?://(?P<login>[^/?#]*@)?|(?=[\w-]+(?:\.[\w-]+)+(?:[/?#]|$)))"
    r"(?P<host>\[[^/?#\]]+\]|[^/?#:]+)(?P<port>:\d*)?(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_cid|mc_eid)(?:=|$)", re.IGNORECASE)
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})+")


class Address(NamedTuple):
    """A URL's key and, for a web address, the parts that say something about the page."""

    key: str
    host: str = ""
    path: str = ""


def fold(text: str) -> str:
    """Text without differences of case or Unicode form."""
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    # Case folding turns the Turkish İ into an i with a second dot.
    return unicodedata.normalize("NFKC", folded.replace("i\u0307", "i"))


def tag_key(spelling: str) -> str:
    return " ".join(fold(spelling).split())


@lru_cache(maxsize=256)
def parse_url(url: str) -> Address:
    """Anything but a web address is an opaque id, and its own key."""
    url = url.strip()
    match = _WEB_ADDRESS.fullmatch(url)
    if not match:
        return Address(url)
    login, host, port, path, query, fragment = match.groups("")
    host = fold(host).rstrip(".").removeprefix("www.")
    port = "" if port in (":", ":80", ":443") else port
    path = _unescape(path).rstrip("/")
    query = query and "&".join(_unescape(pair) for pair in query.split("&") if pair and not _TRACKING.match(pair))
    # A fragment can name another page or section. Only the browser's text highlight never does.
    fragment = fragment and _unescape(fragment.partition(":~:")[0])
    return Address(f"//{login}{host}{port}{path}{query and '?'}{query}{fragment and '#'}{fragment}", host, path)


def url_key(url: str) -> str:
    return parse_url(url).key


def _unescape(part: str) -> str:
    return _ESCAPES.sub(_unescape_run, part) if "%" in part else part


def _unescape_run(match: re.Match[str]) -> str:
    try:
        text = bytes.fromhex(match[0].replace("%", "")).decode()
    except UnicodeDecodeError:
        return match[0].upper()
    return "".join(char if char.isalnum() or char in "-._~ " or char > "\x7f" else f"%{ord(char):02X}" for char in text)


def hash_key(*parts: str) -> int:
    """A positive 63-bit id, which nobody can aim at another key's."""
    digest = blake2b("\0".join(parts).encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


@memo(20_000)
def tag_id(spelling: str) -> int:
    return hash_key("tag", tag_key(spelling))


@lru_cache(maxsize=256)
def resource_id(url: str) -> int:
    return hash_key("resource", url_key(url))


@lru_cache(maxsize=1024)
def owner_id(pk: object) -> int:
    return NOBODY if pk is None else hash_key("owner", str(pk))


def bookmark_source(scope: str, owner: object, url: str) -> int:
    return hash_key("bookmark", scope, str(owner), url_key(url))


def object_source(scope: str, object_id: str) -> int:
    return hash_key("object", scope, object_id)
