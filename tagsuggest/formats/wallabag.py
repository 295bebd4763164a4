"""wallabag saves the article itself, as HTML. Its other fields are ordinary JSON."""

import re
from html.parser import HTMLParser

BLOCKS = {"blockquote", "br", "dd", "div", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "li", "p", "pre", "td", "th", "tr"}


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self.in_code = tag in self.CDATA_CONTENT_ELEMENTS

    def handle_endtag(self, tag: str) -> None:
        self.in_code = False
        if tag in BLOCKS:
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if not self.in_code:
            self.parts.append(re.sub(r"\s+", " ", data))


def article_text(markup: str) -> str:
    parser = _Text()
    # Older releases of HTMLParser raise on a "<![" that opens no marked section.
    parser.feed(markup.replace("<![", "<!"))
    parser.close()
    return "\n".join(filter(None, map(str.strip, "".join(parser.parts).split("\n"))))
