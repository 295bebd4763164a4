"""What a query's own text says, before any index is asked."""

import math
import re
from itertools import filterfalse, pairwise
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
    stem_terms,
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
_ABBREVIATIONS = frozenset({"it", "us", "who"})  # only in capitals do these say what a text is about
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

        capitals = list(filterfalse(str.islower, f"{query.title} {query.description[:600]}".split()))
        inner = words(" ".join(filterfalse(str.istitle, capitals)))
        for word in _ABBREVIATIONS.intersection(self.words).difference(inner):
            del self.position[word_term(word)]
        # One more row, of zeros, stands for a word that the text lacks.
        counts = [0] * (len(self.words) + 1) * _WAYS
        for way, written in enumerate((page.title, page.url, page.description, words(" ".join(capitals)), inner)):
            for at in map(self.position.get, map(word_term, written)):
                if at is not None:
                    counts[at * _WAYS + way] += 1
        self.occurrences = np.array(counts, float).reshape(-1, _WAYS)
        self.in_title = np.sign(self.occurrences[:-1, 0], dtype=np.float32)
        places = [weight if place else 0 for weight, place in zip(_PLACE_WEIGHTS, page.place, strict=True)]
        in_text = map(math.sqrt, self.occurrences[:-1].dot(_WAY_WEIGHTS).tolist())
        self.weights = np.array([*places, *in_text, *[1.2] * len(self.chosen)])

        # What a tag's `TagForm.name` may be if the text spells it out, with the words that do so.
        phrases = self._phrases(query.title, query.description)
        self.names = dict(zip(stem_terms(list(map("".join, phrases))), phrases, strict=True))
        self.names.update({name: (word,) for name, word in page.words.items() if name in self.position})

    def as_written(self, word: str) -> str:
        """A folded word in the text's own letters, in lower case. Empty for a piece that is no word."""
        return self._written.get(word, word)

    def loose_signs(self) -> LooseSigns:
        initials = "".join([word[0] for word in self.page.title[:_WORDS_LOOKED_INTO]])
        return LooseSigns(
            set().union(*map(inside, self.words[:_WORDS_LOOKED_INTO])),
            {term(initials[at : at + size]) for size in (2, 3, 4) for at in range(len(initials) - size + 1)},
            {term(word[:OPENING]) for word in self.words},
        )

    def _phrases(self, title: str, description: str) -> list[tuple[str, ...]]:
        page = self.page
        phrases: list[tuple[str, ...]] = [
            *pairwise(page.description[:_PHRASES_IN_DESCRIPTION]),
            *pairwise(page.url),
            *pairwise(page.title),
            *zip(page.title, page.title[1:], page.title[2:], strict=False),
            *zip(filter(STOP_WORDS.__contains__, page.title), strict=True),
            *zip(_AFTER_A_DOT.findall(title.lower()), strict=True),
        ]
        if not (title.isascii() and description.isascii()):
            for run in filter(is_unspaced, runs(f"{title} {description[:200]}")):
                for size in range(1, _LONGEST_UNSPACED_TAG + 1):
                    phrases += [(run[at : at + size],) for at in range(len(run) - size + 1)]
        return phrases
