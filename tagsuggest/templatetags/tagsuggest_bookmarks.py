from zlib import crc32

from django import template

from tagsuggest.engine.keys import parse_url

register = template.Library()
HUES = 6  # as many as bookmarks.css has


@register.filter
def site(url: str) -> str:
    return parse_url(url).host


@register.filter
def web_link(url: str) -> str:
    """Empty for anything but a web address, so that `javascript:` is never a link."""
    url = url.strip()
    if not site(url):
        return ""
    return url if url.lower().startswith(("http://", "https://")) else f"https://{url}"


@register.filter
def hue(url: str) -> int:
    return crc32(site(url).encode()) % HUES
