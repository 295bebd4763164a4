"""Words, stems and the forms of a tag, in any script."""

import re
import threading
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer
from xxhash import xxh3_64_intdigest

from tagsuggest.engine.keys import fold, tag_id, tag_key

STEMMER_VERSION: str = Stemmer.version()
TAG_PARTS = 3
OPENING = 5

# Short on purpose: stock lists drop `go`, `it` and `web`, and the counts discount the other common words.
STOP_WORDS = frozenset(
    "a an and are as at be been but by for from had has have i if in into is its of on or our so than that the their "  # noqa: SIM905
    "them then there these they this to was we were which will with would you your".split()
)

# Scripts that put no space between words, or none before a particle.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_RUN = regex.compile(
    rf"""[ /-]*+ (
        [a-z0-9]++ (?! [^\x00-\x7f] | [+\#] )  # most words end here, which is quicker
      | (?: (?<![\w.]) \. (?=[a-zA-Z]) )? {_LETTER} [{_LETTER}\p{{M}}\u200c]*+ (?: (?:\+\+|\#) (?!{_LETTER}) )?
      | \p{{Han}}+ | [\p{{Katakana}}ー]+ | \p{{Hiragana}}+ | [{_UNSPACED}] [{_UNSPACED}\p{{M}}]*
      | (?=[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}]) [^©®™] (?: \p{{Regional_Indicator}}
            | \p{{Emoji_Modifier}} | \u200d \p{{Extended_Pictographic}} )*
    ) (?: ['’] (?:s|t|ll|re|ve|d|m) \b )?""",
    regex.VERBOSE | regex.VERSION1,
)
_STARTS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
# A change of script, or a space, bounds these. Longer runs, Hiragana and Thai are clauses or particles.
_UNSPACED_WORD = regex.compile(r"\p{Han}{2,4}|[\p{Katakana}ー]{2,8}|\p{Hangul}{2,8}")
_SEPARATORS = re.compile(r"(?<=\D)[\s_.'’/-]+(?=.)|(?<=\d)[\s_.'’/-]+(?=\D)")
_INFLECTION = re.compile(r"(?<=...)(?:(?<=(.))\1)?(?:ings?|ies|ie|es|e|y|s)?$")
_local = threading.local()


def runs(text: str) -> list[str]:
    """Words as written: `C++`, `.NET`, an emoji, or a stretch of a script that has no spaces."""
    return _RUN.findall(text)


def is_unspaced(run: str) -> bool:
    return not run.isascii() and _STARTS_UNSPACED.match(run) is not None


def words(text: str) -> list[str]:
    """Folded words. A script without spaces gives overlapping pairs of characters."""
    found = runs(fold(text))
    if text.isascii():
        return found
    split = []
    for run in found:
        split += [run[at : at + 2] for at in range(len(run) - 1)] if len(run) > 2 and is_unspaced(run) else [run]
    return split


def written_forms(text: str) -> dict[str, str]:
    """For each of `words` that folding or splitting changed, the word that a reader sees, or "" if there is none."""
    forms: dict[str, str] = {}
    for run in [] if text.isascii() else runs(unicodedata.normalize("NFKC", text)):
        is_word = not is_unspaced(run) or _UNSPACED_WORD.fullmatch(run)
        for word in words(run):
            forms.setdefault(word, run.replace("İ", "i").lower() if is_word else "")
    return forms


def stem(word: str) -> str:
    # A Snowball stemmer must stay in one thread.
    if not hasattr(_local, "stem"):
        _local.stem = Stemmer.Stemmer("english", 0).stemWord
    stemmed: str = _local.stem(word)
    return stemmed


def term(text: str) -> int:
    """The number under which an index files `text`."""
    return xxh3_64_intdigest(text.encode(errors="surrogatepass")) >> 1


@lru_cache(maxsize=30_000)
def word_term(word: str) -> int:
    return term(stem(word))


@lru_cache(maxsize=10_000)
def twin_key(spelling: str) -> str:
    """Equal for tags that differ only in separators, plural or -ing, such as `blog`, `blogs` and `Blogging`."""
    joined = _SEPARATORS.sub("", tag_key(spelling))
    # Stems alone would join `anime` with `animal`, and endings alone `plan` with `plane`.
    return f"{_INFLECTION.sub('', joined)} {stem(joined)}"


class TagForm(NamedTuple):
    """What it takes to find a tag in a text."""

    id: int
    name: int  # the term of its words run together, so that `machine-learning` meets "Machine Learning"
    letters: int  # the same without stemming
    parts: tuple[int, ...]  # the terms of its first words, padded with zeros
    opening: int  # the term of its first letters, which forms of a word share in most languages


@lru_cache(maxsize=20_000)
def tag_form(spelling: str) -> TagForm:
    joined = "".join(runs(fold(spelling))) or tag_key(spelling)
    found = words(spelling)
    parts = [word_term(word) for word in [word for word in found if word not in STOP_WORDS] or found]
    padded = tuple((parts + [0] * TAG_PARTS)[:TAG_PARTS])
    return TagForm(tag_id(spelling), word_term(joined), term(joined), padded, term(joined[:OPENING]))


@lru_cache(maxsize=10_000)
def inside(word: str) -> tuple[int, ...]:
    """The terms of a word's beginnings and endings, so that `javaworld` can find `java`, and `nodejs` `js`."""
    cuts = range(2, min(len(word) - 1, 20))
    return tuple(term(piece) for cut in cuts for piece in (word[:cut], word[cut:]))
