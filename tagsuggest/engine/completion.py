"""Completing a half-typed tag. It runs on every keystroke, so it asks the indexes but not the ranker."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from tagsuggest.engine.arrays import largest
from tagsuggest.engine.default.clues import Clues
from tagsuggest.engine.default.features import indexes_of
from tagsuggest.engine.default.lookup import Lookup
from tagsuggest.engine.default.reasons import how_often
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import tag_id, tag_key
from tagsuggest.engine.recommend import allowed
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.text import twin_key
from tagsuggest.engine.view import Query, View
from tagsuggest.engine.vocabulary import ID, NAME, USES

# Someone who types is far more often at the start of their tag than inside it.
_AT_THE_START = 20
_WHOLE_TAG = 50  # on top of that
_TIE_BREAK = 1e-9 / 2**63  # times an id, since rows depend on the order of arrival
_OTHERS, _USES, _SPELLED_OUT = 0.3, 0.2, 0.5
POSTS_READ = 800  # the typed letters leave few tags to tell apart


def complete(typed: str, query: Query, view: View, limit: int) -> list[Suggestion]:
    """Each score is the tag's share of the evidence for all the tags that match."""
    key = tag_key(typed)
    return list(islice(allowed(_matches(key, query, view, 2 * limit + 20), query, view), limit)) if key else []


def _matches(key: str, query: Query, view: View, count: int) -> Iterator[Suggestion]:
    clues = Clues(query)
    weights: dict[int, float] = defaultdict(float)
    for index, trust in zip(indexes_of(view), (1, _OTHERS), strict=True):
        if index:
            for tag, weight in _weighed(index, key, clues, count):
                weights[tag] += trust * weight
    total = sum(weights.values())
    own_twins = None
    for tag, weight in sorted(weights.items(), key=lambda pair: -pair[1]):
        own_spelling = view.own.tags.spelling(tag)
        if not own_spelling and view.own.size and tag != tag_id(key):
            if own_twins is None:
                own_twins = {twin_key(own): own for own in map(view.own.tags.spelling, weights) if own}
            if own_spelling := own_twins.get(twin_key(view.public.tags.spelling(tag) or "")):
                tag = tag_id(own_spelling)
        uses = (view.own if own_spelling else view.public).tags.uses_of(tag)
        reason = how_often(uses, bool(own_spelling), view.translations)
        yield Suggestion(own_spelling or view.public.tags.spelling(tag) or "", round(weight / total, 5), reason)


def _weighed(index: Index, key: str, clues: Clues, count: int) -> Iterable[tuple[int, float]]:
    """The index's likeliest tags that hold the key."""
    rows, at_start = index.tags.containing(key)
    if not len(rows):
        return ()
    forms = index.tags.forms.data.take(rows, axis=0)
    ids, names = forms[:, ID], forms[:, NAME]
    in_text = np.array(sorted([-1, *clues.names]))
    spelled_out = in_text.take(in_text.searchsorted(names), mode="clip") == names
    found = Lookup(index, clues, POSTS_READ).support(rows) + _SPELLED_OUT * spelled_out
    found += index.tags.counts.data.take(rows, axis=0)[:, USES] * (_USES / index.size)
    found[at_start] *= _AT_THE_START
    found[ids == tag_id(key)] *= _WHOLE_TAG
    found *= 1 + ids * _TIE_BREAK
    best = largest(found, count)
    return zip(ids.take(best).tolist(), found.take(best).tolist(), strict=True)
