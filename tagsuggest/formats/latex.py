"""The LaTeX in a BibTeX field, as plain text.

pylatexenc gets one accent or symbol at a time. Given a whole abstract it is slow, drops the macros that it does not
know, and takes a bare `%` for the start of a comment.
"""

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

MARKUP = re.compile(
    r"""(?P<accent> \\[`'^"~=.](?:\{\\?\w\}|\\[ij]\b[ ]?|\w) | \\[bcdkruvH](?:\{\\?\w\}|[ ]\w) )
      | (?P<wrapper> \\[a-zA-Z]++(?=\{[^}]) | \\(?:em|it|bf|sc|tt|rm)\b[ ]? | [{}] )
      | \\(?P<name> [a-zA-Z]++ )(?P<space> [ ]? )
      | \\(?P<escaped> . )
      | ---? | (?<!/)~""",
    re.VERBOSE,
)
PUNCTUATION = {"--": "–", "---": "—", "~": " "}
SYMBOLS = {"textless": "<", "textgreater": ">", "textbar": "|"}
_converter = LatexNodes2Text()
_macros = get_default_latex_context_db()


def plain_text(latex: str) -> str:
    return " ".join(MARKUP.sub(_replace, latex).split())


def _replace(markup: re.Match[str]) -> str:
    if markup["accent"]:
        return _accented(markup["accent"])
    if markup["wrapper"]:
        return ""
    if name := markup["name"]:
        # In `Stra\ss e` the space only ends the macro's name.
        return _symbol(name) + (markup["space"] if len(name) > 2 else "")
    if escaped := markup["escaped"]:
        return {"\\": " ", ",": " ", "-": "", "/": ""}.get(escaped, escaped)
    return PUNCTUATION[markup[0]]


@lru_cache(maxsize=1024)
def _accented(latex: str) -> str:
    return str(_converter.latex_to_text(latex))


def _symbol(name: str) -> str:
    text = getattr(_macros.get_macro_spec(name), "simplify_repl", None)
    return text if isinstance(text, str) and len(text) == 1 else SYMBOLS.get(name, name)
