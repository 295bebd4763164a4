"""Scores over a vocabulary, and their way out as suggestions."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tagsuggest.engine.arrays import Array
from tagsuggest.engine.resource import Resource
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.view import View


class Scores(NamedTuple):
    """A value for each of some ids, which ascend. Any other id scores zero."""

    ids: Array
    values: Array

    @classmethod
    def of(cls, values: Mapping[int, float]) -> "Scores":
        ids = sorted(values)
        return cls(np.array(ids, np.int64), np.array([values[key] for key in ids], np.float64))

    def at(self, ids: Array) -> Array:
        rows, known = look_up(self.ids, ids)
        values = np.zeros(len(ids))
        values[known] = self.values[rows]
        return values

    def best_first(self, wanted: Callable[[Array], Array] | None = None) -> Iterator[tuple[int, float]]:
        """The positive scores, sorted only as far as they are read. Ids are hashes of keys, and break ties.

        `wanted` is given each batch of ids, and says which to keep.
        """
        ceiling, count = np.inf, 64
        while ceiling > 0:
            floor = np.partition(self.values, -count)[-count] if count < len(self.values) else 0
            rows = ((self.values >= floor) & (self.values < ceiling) & (self.values > 0)).nonzero()[0]
            rows = rows[wanted(self.ids[rows])] if wanted else rows
            rows = rows[np.argsort(-self.values[rows], kind="stable")]
            yield from zip(self.ids[rows].tolist(), self.values[rows].tolist(), strict=True)
            ceiling, count = floor, count * 8


def look_up(vocabulary: Array, ids: Array) -> tuple[Array, Array]:
    """The rows of an ascending `vocabulary` that hold these ids, and which of the ids it has."""
    rows = vocabulary.searchsorted(ids)
    known = rows < len(vocabulary)
    known[known] = vocabulary[rows[known]] == ids[known]
    return rows[known], known


def aligned(first: Scores, second: Scores) -> tuple[Array, Array, Array]:
    """The ids that either has, and each one's values for them."""
    if len(first.ids) < len(second.ids):
        ids, of_second, of_first = aligned(second, first)
        return ids, of_first, of_second
    rows = first.ids.searchsorted(second.ids)
    is_extra = ~look_up(first.ids, second.ids)[1]
    ids = np.insert(first.ids, rows[is_extra], second.ids[is_extra])
    of_second = np.zeros(len(ids))
    of_second[rows + is_extra.cumsum() - is_extra] = second.values
    return ids, np.insert(first.values, rows[is_extra], 0), of_second


def suggestions(scores: Scores, resource: Resource, view: View, otherwise: str) -> Iterator[Suggestion]:
    """Only tags and words that the asker can see now: a model may be older than a withdrawal.

    `otherwise` is the reason for a tag that is in neither the resource's tags nor its words.
    """
    gettext, words = view.translations.gettext, Scores.of(resource.words)

    def is_visible(ids: Array) -> Array:
        uses: Array = view.own.tags.uses(ids) + view.public.tags.uses(ids) + words.at(ids)
        return uses > 0

    for tag, score in scores.best_first(is_visible):
        if tag in resource.tags:
            reason = gettext("This page already has it")
        elif tag in resource.words:
            reason = gettext("It is in a title or description of this page")
        else:
            reason = otherwise
        known = view.spelling(tag)
        yield Suggestion(known or resource.spellings[tag], min(score, 1.0), reason, is_new=known is None)
