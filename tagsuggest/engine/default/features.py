"""The candidates for a query, and the table of numbers by which the ranker judges them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress, count, repeat

import numpy as np

from tagsuggest.engine import wordnet
from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.default import evidence
from tagsuggest.engine.default.classifier import classify
from tagsuggest.engine.default.clues import Clues
from tagsuggest.engine.default.evidence import Evidence
from tagsuggest.engine.default.lookup import Lookup
from tagsuggest.engine.default.new_tags import new_tags
from tagsuggest.engine.index import Index, owner_term
from tagsuggest.engine.keys import NOBODY, tag_id
from tagsuggest.engine.page import MOST_WORDS
from tagsuggest.engine.text import term, word_term
from tagsuggest.engine.view import Query, View
from tagsuggest.engine.vocabulary import ID, NAME, OPENING, PARTS, USES, form_row

FROM_OWN, FROM_PUBLIC, FROM_ONLY_INDEX = 36, 28, 52

# Each feature with its scale, as in `evidence.FEATURES`.
_OF_ITS_WORDS = {
    **{"in title": 3, "in URL": 3, "in description": 3, "capitalised": 3, "capital inside": 3},
    **{"early": 10, "is the site's name": 3, "parts found": 3},
}
_OF_SPELLING = {"spelled out": 3, "spelled exactly": 3, "letters": 0.3, "is a noun": 3, "is new": 3, "words joined": 1}
_LOOSE = {"inside a word": 3, "initials": 3, "same opening": 3}
TEXT_FEATURES = {**_OF_ITS_WORDS, "parts": 1, **_OF_SPELLING, **_LOOSE, "classifier": 1, "has a classifier": 1}
_ROW = {name: row for row, name in enumerate(TEXT_FEATURES)}
TEXT_CONTEXT = {"title words": 1, "description words": 1, "URL words": 1, "chosen tags": 1}
_SCALES = np.array([*TEXT_FEATURES.values()] + [*evidence.FEATURES.values()] * 2, np.float32)[:, None]
_CONTEXT_SCALES = np.array([*evidence.CONTEXT.values()] * 2 + [*TEXT_CONTEXT.values()], np.float32)
# For each word of the text: "early", room for "is the site's name", and "parts found".
_BY_POSITION = np.array([(1 / place, 0, 1) for place in range(1, MOST_WORDS + 1)], np.float32).T


class Candidates:
    """`ids` and every feature have a column for each candidate: the tags in use first, then the `new_tags`."""

    ranker_name = "ranker"

    def __init__(self, query: Query, view: View, also: Sequence[int] = ()) -> None:
        """`also` holds the ids of more tags in use to consider."""
        self.view = view
        self.clues = clues = Clues(query)
        self._signs = clues.loose_signs()
        own, public = indexes_of(view)
        self.is_team = own is view.public
        self.own, self.public = own and Lookup(own, clues), public and Lookup(public, clues)
        self.lookups = [lookup for lookup in (self.public, self.own) if lookup]

        names = np.array([*clues.names, *self._signs.inside], np.int64)
        spelled_out = {tag: name for lookup in self.lookups for tag, name in lookup.index.tags.named(names)}
        known = dict.fromkeys([*self._proposals(), *sorted(spelled_out), *also])
        for tag in clues.chosen:
            known.pop(tag, None)
        self.new_tags: dict[int, str] = {}
        if view.new_tags and clues.has_text:
            joiner = self.lookups[-1].joiner() if self.lookups else None
            for spelling in new_tags(clues, clues.names.keys() & spelled_out.values(), joiner):
                if (tag := tag_id(spelling)) not in known and tag not in clues.chosen:
                    self.new_tags[tag] = spelling
        self.ids = np.array([*known, *self.new_tags], np.int64)

        self._rows = [lookup.index.tags.rows(self.ids) for lookup in self.lookups]
        self.forms = np.zeros((len(self.ids), PARTS.stop), np.int64)
        for lookup, rows in zip(self.lookups[::-1], self._rows[::-1], strict=True):
            used = lookup.index.tags.counts.data.take(rows, axis=0)[:, USES, None] > 0
            np.copyto(self.forms, lookup.index.tags.forms.data.take(rows, axis=0), where=used)
        if self.new_tags:
            self.forms[len(known) :] = [form_row(spelling) for spelling in self.new_tags.values()]

    @cached_property
    def evidence(self) -> Evidence:
        """Only where there are `lookups`."""
        return Evidence(self.lookups, self._rows, self.clues)

    def is_tied_to_the_page(self, column: int) -> bool:
        """Whether the text spells the tag out, or any post with the tag shares a term with the query."""
        spelled_out = self.forms.item(column, NAME) in self.clues.names
        return spelled_out or bool(self.lookups and np.count_nonzero(self.evidence.counts[..., column]))

    def _proposals(self) -> list[int]:
        proposed = []
        for lookup, most in ((self.own, FROM_OWN), (self.public, FROM_PUBLIC)):
            if lookup:
                # With no text and no history, what happens to be popular says nothing about this page.
                recent = self.clues.has_text or self.own is not None
                rows = lookup.propose(most if len(self.lookups) == 2 else FROM_ONLY_INDEX, recent=recent)
                proposed += lookup.index.tags.forms.data.take(rows, axis=0)[:, ID].tolist()
        return proposed

    def features(self, classifiers: Arrays) -> tuple[Array, Array]:
        """A row for each candidate, and the numbers that hold for all of them."""
        table = np.zeros((len(_SCALES), len(self.ids)), np.float32)
        of_text, of_indexes = table[: len(TEXT_FEATURES)], table[len(TEXT_FEATURES) :].reshape(2, -1, len(self.ids))
        its_words, spelled_out = self._text_features(of_text)
        of_text[_ROW["classifier"] :] = classify(classifiers, self.clues.page, self.view.owner, self.ids)
        if self.lookups:
            first = 0 if self.public else 1  # the public index's features come first, and stay zero without one
            of_indexes[first : first + len(self.lookups)] = self.evidence.features(its_words, spelled_out)
        context: list[float] = []
        for lookup in (self.public, self.own):
            context += self.evidence.context(self.lookups.index(lookup)) if lookup else [0] * len(evidence.CONTEXT)
        page = self.clues.page
        context += [len(page.title), len(page.description), len(page.url), len(self.clues.chosen)]
        return np.log(1 + table * _SCALES).T, np.log(1 + np.array(context, np.float32) * _CONTEXT_SCALES)

    def _text_features(self, table: Array) -> tuple[Array, Array]:
        """Fill in the table. Give the positions of each candidate's words, and whether the text spells it out."""
        clues, signs = self.clues, self._signs
        position, missing = clues.position, len(clues.words)
        names, letters, openings = self.forms.T[NAME : OPENING + 1].tolist()
        parts = self.forms.T[PARTS]
        is_part = parts != 0
        its_words = np.full(parts.shape, missing)
        its_words[is_part] = list(map(position.get, parts[is_part].tolist(), repeat(missing)))
        found, part_count = table[: _ROW["parts"]], table[_ROW["parts"]]
        spelling = table[_ROW["spelled out"] : _ROW["inside a word"]]
        part_count[:] = 1 + is_part[1] + is_part[2]
        for column, phrase in enumerate(map(clues.names.get, names)):
            if phrase:
                joined = "".join(phrase)
                is_exact, is_noun = term(joined) == letters[column], wordnet.is_noun(" ".join(phrase))
                is_new = self.ids.item(column) in self.new_tags
                spelling[:, column] = (1, is_exact, min(len(joined), 20), is_noun, is_new, len(phrase) - 1)
                if len(phrase) > part_count.item(column):
                    its_words[: len(phrase), column] = [position.get(word_term(word), missing) for word in phrase]
                    part_count[column] = len(phrase)
        traits = np.zeros((len(_OF_ITS_WORDS), missing + 1), np.float32)
        traits[: _ROW["early"]] = clues.occurrences.T
        traits[_ROW["early"] :, :missing] = _BY_POSITION[:, :missing]
        if clues.page.url and (site_name := position.get(word_term(clues.page.url[0]))) is not None:
            traits[_ROW["is the site's name"], site_name] = 1
        found[:] = traits.take(its_words, axis=1).sum(1) / part_count
        for name, terms, signals in (
            ("inside a word", names, signs.inside),
            ("inside a word", letters, signs.inside),
            ("initials", letters, signs.initials),
            ("same opening", openings, signs.openings),
        ):
            if not signals.isdisjoint(terms):
                table[_ROW[name]].put(list(compress(count(), map(signals.__contains__, terms))), 1)
        return its_words, np.maximum(table[_ROW["spelled out"]], table[_ROW["parts found"]] == 1)


def indexes_of(view: View) -> tuple[Index | None, Index | None]:
    """The asker's history and other people's, where there is one. Posts that nobody owns are a team's own history."""
    if not view.own.size and 2 * view.public.count(owner_term(NOBODY)) > view.public.size:
        return view.public, None
    only_own = view.own.size >= view.public.size == view.public.count(owner_term(view.owner))
    return view.own if view.own.size else None, None if only_own else view.public


def candidates_for(query: Query, view: View) -> Candidates:
    """With the encoder's, where the site has one and there is a text for it to read."""
    semantics = view.semantics(view) if query.title or query.description else None
    return semantics.candidates(query, view) if semantics else Candidates(query, view)
