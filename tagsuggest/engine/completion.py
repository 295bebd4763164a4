"""Completing a half-typed tag. It runs on every keystroke, so it asks the indexes but not the ranker."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from tagsuggest.engine.arrays import Array, largest
from tagsuggest.engine.default.clues import Clues
from tagsuggest.engine.default.evidence import Evidence
from tagsuggest.engine.default.features import indexes_of
from tagsuggest.engine.default.reasons import how_often
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import tag_id, tag_key
from tagsuggest.engine.recommend import allowed
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.view import Query, View
from tagsuggest.engine.vocabulary import NAME, USES

# Someone who types is far more often at the start of their tag than inside it.
_AT_THE_START, _WHOLE_TAG = 20, 1000
_OTHERS, _USES, _SPELLED_OUT = 0.3, 0.2, 0.5


def complete(typed: str, query: Query, view: View, limit: int) -> list[Suggestion]:
    """Each score is the tag's share of the evidence for all the tags that match."""
    key = tag_key(typed)
    return list(islice(allowed(_matches(key, query, view, 2 * limit + 20), query, view), limit)) if key else []


def _matches(key: str, query: Query, view: View, count: int) -> Iterator[Suggestion]:
    clues = Clues(query)
    weights: Counter[int] = Counter()
    for index, trust in zip(indexes_of(view), (1, _OTHERS), strict=True):
        if index:
            ids, places = index.tags.containing(key)
            fit = np.where(ids == tag_id(key), _WHOLE_TAG, np.where(places == 0, _AT_THE_START, 1))
            found = trust * fit * _support(index, ids, clues)
            best = largest(found, count)
            weights.update(dict(zip(ids[best].tolist(), found[best].tolist(), strict=True)))
    total = weights.total()
    for tag, weight in weights.most_common():
        own_spelling = view.own.tags.spelling(tag)
        uses = (view.own if own_spelling else view.public).tags.uses([tag]).item()
        reason = how_often(uses, bool(own_spelling), view.translations)
        yield Suggestion(own_spelling or view.spelling(tag) or "", round(weight / total, 5), reason)


def _support(index: Index, ids: Array, clues: Clues) -> Array:
    rows = index.tags.rows(ids)
    if not len(rows):
        return np.zeros(0)
    spelled_out = np.array([name in clues.names for name in index.tags.forms.data[rows, NAME].tolist()])
    in_general = _USES * index.tags.counts.data[rows, USES] / index.size + _SPELLED_OUT * spelled_out
    support: Array = in_general + Evidence(index, clues).support(rows)
    return support
