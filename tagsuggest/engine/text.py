"""Words, stems and the forms of a tag, in any script."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer
from xxhash import xxh3_64_intdigest

from tagsuggest.engine.keys import fold, tag_id, tag_key
from tagsuggest.engine.memo import memo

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
    rf"""(
        (?: (?<![\w.]) \. (?=[a-zA-Z]) )? {_LETTER} [{_LETTER}\p{{M}}\u200c]*+ (?: (?:\+\+|\#) (?!{_LETTER}) )?
      | \p{{Han}}+ | [\p{{Katakana}}ー]+ | \p{{Hiragana}}+ | [{_UNSPACED}] [{_UNSPACED}\p{{M}}]*
      | (?=[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}]) [^©®™] (?: \p{{Regional_Indicator}}
            | \p{{Emoji_Modifier}} | \u200d \p{{Extended_Pictographic}} )*
    ) (?: ['’] (?:s|t|ll|re|ve|d|m) \b )?""",
    regex.VERBOSE | regex.VERSION1,
)
_BETWEEN_WORDS = bytes(code if chr(code).isalnum() or code in b".+#'_" else ord(" ") for code in range(256))
_STARTS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
# A change of script, or a space, bounds these. Longer runs, Hiragana and Thai are clauses or particles.
_UNSPACED_WORD = regex.compile(r"\p{Han}{2,4}|[\p{Katakana}ー]{2,8}|\p{Hangul}{2,8}")
_SEPARATORS = re.compile(r"(?<=\D)[\s_.'’/-]+(?=.)|(?<=\d)[\s_.'’/-]+(?=\D)")
_INFLECTION = re.compile(r"(?<=...)(?:(?<=(.))\1)?(?:ings?|ies|ie|es|e|y|s)?$")


def runs(text: str) -> list[str]:
    """Words as written: `C++`, `.NET`, an emoji, or a stretch of a script that has no spaces."""
    # Most of a text is plain words between punctuation, which need no pattern.
    if text.isascii():
        text = f"{text} ".encode().translate(_BETWEEN_WORDS).decode().replace(". ", " ")
        if text.replace(" ", "").isalnum():
            return text.split()
    found: list[str] = []
    for piece in text.split():
        found += (piece,) if piece.isalnum() and piece.isascii() else _RUN.findall(piece)
    return found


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


class _Stemmers(threading.local):
    """A Snowball stemmer must stay in one thread."""

    def __init__(self) -> None:
        self.english = Stemmer.Stemmer("english", 0)


_stemmers = _Stemmers()


def stem(word: str) -> str:
    stemmed: str = _stemmers.english.stemWord(word)
    return stemmed


def term(text: str) -> int:
    """The number under which an index files `text`."""
    return xxh3_64_intdigest(text.encode("utf-8", "surrogatepass")) >> 1


def stem_terms(words: list[str]) -> Iterator[int]:
    """For rare words, which would only crowd the cache of `word_term`."""
    return map(term, _stemmers.english.stemWords(words))


@memo(30_000)
def word_term(word: str) -> int:
    return term(stem(word))


@lru_cache(maxsize=10_000)
def twin_key(spelling: str) -> str:
    """Equal for tags that differ only in separators, plural or -ing, such as `blog`, `blogs` and `Blogging`."""
    joined = _SEPARATORS.sub("", tag_key(spelling))
    # Stems alone would join `anime` with `animal`, and endings alone `plan` with `plane`.
    return f"{_INFLECTION.sub('', joined)} {stem(joined)}"


def tag_parts(spelling: str) -> list[int]:
    """The terms of a tag's first words, passing over stop words if it has others."""
    found = words(spelling)
    return list(map(word_term, [word for word in found if word not in STOP_WORDS] or found))[:TAG_PARTS]


class TagForm(NamedTuple):
    """What it takes to find a tag in a text."""

    id: int
    name: int  # the term of its words run together, so that `machine-learning` meets "Machine Learning"
    letters: int  # the same without stemming
    parts: tuple[int, ...]  # `tag_parts`, padded with zeros
    opening: int  # the term of its first letters, which forms of a word share in most languages


@lru_cache(maxsize=2000)
def tag_form(spelling: str) -> TagForm:
    joined = "".join(runs(fold(spelling))) or tag_key(spelling)
    padded = (*tag_parts(spelling), *[0] * TAG_PARTS)[:TAG_PARTS]
    return TagForm(tag_id(spelling), word_term(joined), term(joined), padded, term(joined[:OPENING]))


@lru_cache(maxsize=2000)
def inside(word: str) -> tuple[int, ...]:
    """The terms of a word's beginnings and endings, so that `javaworld` can find `java`, and `nodejs` `js`."""
    cuts = range(2, min(len(word) - 1, 20))
    return tuple(term(piece) for cut in cuts for piece in (word[:cut], word[cut:]))
