"""wallabag saves the article itself, as sanitised HTML. Its other fields are ordinary JSON."""

import re

from tagsuggest.formats.netscape import unescape

# Patterns, because `html.parser` takes quadratic time on unclosed tags in many releases of Python.
UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
BLOCK = re.compile(r"</?(?:blockquote|br|d[dt]|div|h\d|li|p|pre|t[dhr])\b[^<>]*+>", re.IGNORECASE)
TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")


def article_text(markup: str) -> str:
    blocks = (unescape(TAG.sub("", block)).split() for block in BLOCK.split(UNSEEN.sub("", markup)))
    return "\n".join(" ".join(words) for words in blocks if words)
