"""What a web page says about itself."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode


def read_head(body: bytes, content_type: str | None) -> tuple[str, str]:
    """The title and description. Open Graph's title comes first, because it leaves out the site's name."""
    page = LexborHTMLParser(html_to_unicode(content_type, body)[1])

    def first(*selectors: str) -> str:
        nodes = (node for selector in selectors for node in page.css(selector))
        texts = (" ".join((node.attributes.get("content") or node.text()).split()) for node in nodes)
        return next(filter(None, texts), "")

    return (
        first('meta[property="og:title" i]', "title:not(svg *)"),
        first('meta[name="description" i]', 'meta[property="og:description" i]'),
    )
