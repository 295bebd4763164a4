"""What a query's own text says, before any index is asked."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.page import Place, read_page
from tagsuggest.engine.text import (
    OPENING,
    STOP_WORDS,
    inside,
    is_unspaced,
    runs,
    stem,
    term,
    word_term,
    words,
    written_forms,
)
from tagsuggest.engine.view import Query

PLACES = len(Place._fields)
_PLACE_WEIGHTS = (1.5, 0.7, 0.7, 0.8)
# How a word occurs: in the title, the URL, the description, with a capital, and with a capital inside.
_WAYS = 5
_WAY_WEIGHTS = np.array([1.0, 0.35, 0.45, 0.1, 0.1])
_PHRASES_IN_DESCRIPTION = 40
_ABBREVIATIONS = ("it", "us", "who")  # only in capitals do these say what a text is about
_AFTER_A_DOT = re.compile(r"\w(\.[a-z]+)")  # `ASP.NET` mentions `.net`
_WORDS_LOOKED_INTO = 16
_LONGEST_UNSPACED_TAG = 8


class LooseSigns(NamedTuple):
    """Terms that hint at a tag: the start or end of a word, the initials of a few, and a word's first letters."""

    inside: set[int]
    initials: set[int]
    openings: set[int]


class Clues:
    """`terms` holds the places, then the words, then the chosen tags; `weights` says how much each one counts."""

    def __init__(self, query: Query) -> None:
        self.now = query.now
        self.page = page = read_page(query.url, query.title, query.description)
        self.words = list(page.words.values())
        self.chosen = {tag_id(tag): tag for tag in query.tags}
        self.terms = [*page.place, *page.words, *self.chosen]
        self.word_rows = slice(PLACES, PLACES + len(self.words))
        self.position = {word: at for at, word in enumerate(page.words)}
        self._written = written_forms(f"{query.title} {query.description}")
        self.has_text = bool(page.title or page.description)

        capitals = [word for word in f"{query.title} {query.description[:600]}".split() if not word.islower()]
        inner = [word for word in capitals if not word.istitle()]
        ways = (page.title, page.url, page.description, words(" ".join(capitals)), words(" ".join(inner)))
        for name, word in page.words.items():
            if word in _ABBREVIATIONS and word not in ways[-1]:
                del self.position[name]
        missing = len(self.words)
        cells = [
            self.position.get(word_term(word), missing) * _WAYS + way for way in range(_WAYS) for word in ways[way]
        ]
        # One more row, of zeros, stands for a word that the text lacks.
        self.occurrences = np.bincount(cells, minlength=(missing + 1) * _WAYS).reshape(-1, _WAYS) if cells else _NONE
        self.occurrences[missing] = 0
        places = [weight if place else 0 for weight, place in zip(_PLACE_WEIGHTS, page.place, strict=True)]
        in_text = np.sqrt(self.occurrences[:missing] @ _WAY_WEIGHTS)
        self.weights = np.concatenate((places, in_text, [1.2] * len(self.chosen)))

        # What a tag's `TagForm.name` may be if the text spells it out, with the words that do so.
        self.names: dict[int, tuple[str, ...]] = {
            term(stem("".join(phrase))): phrase for phrase in self._phrases(query.title, query.description)
        }
        self.names.update({name: (word,) for name, word in page.words.items() if name in self.position})

    def as_written(self, word: str) -> str:
        """A folded word in the text's own letters, in lower case. Empty for a piece that is no word."""
        return self._written.get(word, word)

    def loose_signs(self) -> LooseSigns:
        initials = "".join([word[0] for word in self.page.title[:_WORDS_LOOKED_INTO]])
        return LooseSigns(
            {piece for word in self.words[:_WORDS_LOOKED_INTO] for piece in inside(word)},
            {term(initials[at : at + size]) for size in (2, 3, 4) for at in range(len(initials) - size + 1)},
            {term(word[:OPENING]) for word in self.words},
        )

    def _phrases(self, title: str, description: str) -> Iterator[tuple[str, ...]]:
        opening = self.page.description[:_PHRASES_IN_DESCRIPTION]
        for text in (opening, self.page.url, self.page.title):
            yield from pairwise(text)
        yield from zip(self.page.title, self.page.title[1:], self.page.title[2:], strict=False)
        yield from ((word,) for word in self.page.title if word in STOP_WORDS)
        yield from ((ending,) for ending in _AFTER_A_DOT.findall(title.lower()))
        if not (title.isascii() and description.isascii()):
            for run in filter(is_unspaced, runs(f"{title} {description[:200]}")):
                for size in range(1, _LONGEST_UNSPACED_TAG + 1):
                    yield from ((run[at : at + size],) for at in range(len(run) - size + 1))


_NONE = np.zeros((1, _WAYS), np.intp)
