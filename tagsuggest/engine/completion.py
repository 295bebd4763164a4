"""Completing a half-typed tag from the tags in use."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from tagsuggest.engine import default
from tagsuggest.engine.arrays import largest
from tagsuggest.engine.default.features import Candidates
from tagsuggest.engine.default.ranker import probabilities
from tagsuggest.engine.keys import tag_id, tag_key
from tagsuggest.engine.recommend import allowed
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.view import Query, View

# Against the ranker's probability: someone who types is far more often at the start of their tag than inside it.
_AT_THE_START, _WHOLE_TAG = 20, 1000


def complete(typed: str, query: Query, view: View, limit: int) -> list[Suggestion]:
    key = tag_key(typed)
    if not key:
        return []
    return list(islice(allowed(_matches(key, query, view, 2 * limit + 20), query, view), limit))


def _matches(key: str, query: Query, view: View, count: int) -> Iterator[Suggestion]:
    fit: dict[int, int] = {}
    most_used = []
    for index in (view.own, view.public):
        ids, places = index.tags.containing(key)
        weights = np.where(ids == tag_id(key), _WHOLE_TAG, np.where(places == 0, _AT_THE_START, 1))
        fit.update(zip(ids.tolist(), weights.tolist(), strict=True))
        most_used += ids[largest(index.tags.uses(ids) * weights, count)].tolist()
    if not fit:
        return
    candidates = Candidates(query, view, also=most_used)
    if not len(candidates.ids):
        return
    scores = probabilities(candidates)
    order = scores * np.array([fit.get(tag, 0) for tag in candidates.ids.tolist()])
    for column in (-order).argsort(kind="stable")[: np.count_nonzero(order)].tolist():
        yield default.suggestion(candidates, column, scores.item(column))
