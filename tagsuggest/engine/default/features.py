"""The candidates for a query, and the table of numbers by which the ranker judges them."""

from collections.abc import Sequence

import numpy as np

from tagsuggest.engine import wordnet
from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.default import evidence
from tagsuggest.engine.default.classifier import classify
from tagsuggest.engine.default.clues import Clues
from tagsuggest.engine.default.evidence import Evidence
from tagsuggest.engine.default.new_tags import new_tags
from tagsuggest.engine.index import Index, owner_term
from tagsuggest.engine.keys import NOBODY, tag_id
from tagsuggest.engine.text import TAG_PARTS, term, word_term
from tagsuggest.engine.view import Query, View
from tagsuggest.engine.vocabulary import ID, LETTERS, NAME, OPENING, PARTS, USES, form_row

FROM_OWN, FROM_PUBLIC, FROM_ONLY_INDEX = 36, 28, 52

TEXT_FEATURES = {
    **{"in title": 3, "in URL": 3, "in description": 3, "capitalised": 3, "capital inside": 3, "early": 10},
    **{"is the site's name": 3, "parts found": 3, "parts": 1, "spelled out": 3, "spelled exactly": 3, "letters": 0.3},
    **{"is a noun": 3, "is new": 3, "words joined": 1},
    **{"inside a word": 3, "initials": 3, "same opening": 3, "classifier": 1, "has a classifier": 1},
}
TEXT_CONTEXT = {"title words": 1, "description words": 1, "URL words": 1, "chosen tags": 1}
_SCALES = np.array([*TEXT_FEATURES.values()] + [*evidence.FEATURES.values()] * 2, np.float32)[:, None]
_CONTEXT_SCALES = np.array([*evidence.CONTEXT.values()] * 2 + [*TEXT_CONTEXT.values()], np.float32)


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
        self.own, self.public = own and Evidence(own, clues), public and Evidence(public, clues)
        self._sources = [source for source in (self.own, self.public) if source]

        names = np.array([*clues.names, *self._signs.inside], np.int64)
        spelled_out = {tag: name for source in self._sources for tag, name in source.index.tags.named(names)}
        known = dict.fromkeys([*self._proposals(), *sorted(spelled_out), *also])
        for tag in clues.chosen:
            known.pop(tag, None)
        self.new_tags: dict[int, str] = {}
        if view.new_tags and clues.has_text:
            joiner = self._sources[0].joiner() if self._sources else None
            for spelling in new_tags(clues, clues.names.keys() & spelled_out.values(), joiner):
                if (tag := tag_id(spelling)) not in known and tag not in clues.chosen:
                    self.new_tags[tag] = spelling
        self.ids = np.array([*known, *self.new_tags], np.int64)

        self._rows = {source: source.index.tags.rows(self.ids) for source in self._sources}
        self.forms = np.zeros((len(self.ids), PARTS.stop), np.int64)
        for source, rows in self._rows.items():
            used = source.index.tags.counts.data[rows, USES] > 0
            np.copyto(self.forms, source.index.tags.forms.data.take(rows, axis=0), where=used[:, None])
        if self.new_tags:
            self.forms[len(known) :] = [form_row(spelling) for spelling in self.new_tags.values()]

    def is_tied_to_the_page(self, column: int) -> bool:
        """Whether the text spells the tag out, or any post with the tag shares a term with the query."""
        spelled_out = self.forms.item(column, NAME) in self.clues.names
        return spelled_out or any(source.shares[:, column].any() for source in self._sources)

    def _proposals(self) -> list[int]:
        proposed = []
        for source, count in ((self.own, FROM_OWN), (self.public, FROM_PUBLIC)):
            if source:
                # With no text and no history, what happens to be popular says nothing about this page.
                recent = self.clues.has_text or self.own is not None
                rows = source.propose(count if len(self._sources) == 2 else FROM_ONLY_INDEX, recent=recent)
                proposed += source.index.tags.forms.data[rows, ID].tolist()
        return proposed

    def features(self, classifiers: Arrays) -> tuple[Array, Array]:
        """A row for each candidate, and the numbers that hold for all of them."""
        text, its_words, spelled_out = self._text_features()
        blocks = [text, classify(classifiers, self.clues.page, self.view.owner, self.ids)]
        context: list[float] = []
        others_say = np.zeros(len(self.ids), np.float32)
        for source in (self.public, self.own):
            if source:
                blocks += source.measure(self._rows[source], its_words, spelled_out, others_say)
                context += source.context()
                others_say = source.likely
            else:
                blocks.append(np.zeros((len(evidence.FEATURES), len(self.ids)), np.float32))
                context += [0] * len(evidence.CONTEXT)
        page = self.clues.page
        context += [len(page.title), len(page.description), len(page.url), len(self.clues.chosen)]
        table = np.concatenate(blocks, dtype=np.float32)
        return np.log(1 + table * _SCALES).T, np.log(1 + np.array(context, np.float32) * _CONTEXT_SCALES)

    def _text_features(self) -> tuple[Array, Array, Array]:
        clues = self.clues
        missing = len(clues.words)
        position = clues.position
        parts = self.forms[:, PARTS].T
        its_words = np.array([position.get(part, missing) for part in parts.ravel().tolist()]).reshape(TAG_PARTS, -1)
        part_count = np.maximum((parts > 0).sum(0), 1)
        spelling = np.zeros((6, len(self.ids)))
        for column, name in enumerate(self.forms[:, NAME].tolist()):
            if phrase := clues.names.get(name):
                joined = "".join(phrase)
                is_exact = term(joined) == self.forms.item(column, LETTERS)
                is_new = self.forms.item(column, ID) in self.new_tags
                spelling[:, column] = (
                    1,
                    is_exact,
                    min(len(joined), 20),
                    wordnet.is_noun(" ".join(phrase)),
                    is_new,
                    len(phrase) - 1,
                )
                if len(phrase) > part_count[column]:
                    its_words[: len(phrase), column] = [position.get(word_term(word), missing) for word in phrase]
                    part_count[column] = len(phrase)
        site_name = position.get(word_term(clues.page.url[0]), missing) if clues.page.url else missing
        traits = np.zeros((missing + 1, 8))
        traits[:, :5] = clues.occurrences
        traits[site_name, 6] = 1
        traits[:, 5] = 1 / np.arange(1, missing + 2)
        traits[:, 7] = 1
        traits[missing] = 0
        found = traits.take(its_words, axis=0).sum(0).T / part_count
        names, letters, openings = self.forms[:, NAME : OPENING + 1].T.tolist()
        loosely = [
            [
                name in self._signs.inside or spelled in self._signs.inside
                for name, spelled in zip(names, letters, strict=True)
            ],
            [spelled in self._signs.initials for spelled in letters],
            [opening in self._signs.openings for opening in openings],
        ]
        return (
            np.concatenate((found, [part_count], spelling, loosely)),
            its_words,
            np.maximum(spelling[0], found[7] == 1),
        )


def indexes_of(view: View) -> tuple[Index | None, Index | None]:
    """The asker's history and other people's, where there is one. Posts that nobody owns are a team's own history."""
    if not view.own.size and view.public.size and _wrote_all(NOBODY, view.public):
        return view.public, None
    only_own = view.own.size >= view.public.size and _wrote_all(view.owner, view.public)
    return view.own if view.own.size else None, None if only_own else view.public


def candidates_for(query: Query, view: View) -> Candidates:
    """With the encoder's, where the site has one and there is a text for it to read."""
    semantics = view.semantics(view) if query.title or query.description else None
    return semantics.candidates(query, view) if semantics else Candidates(query, view)


def _wrote_all(owner: int, index: Index) -> bool:
    return index.count(owner_term(owner)) == index.size
