"""The default method: read the query, gather candidates and evidence from both indexes, and let a net score them."""

from collections.abc import Iterator

from tagsuggest.engine.default.features import Candidates, candidates_for
from tagsuggest.engine.default.ranker import probabilities
from tagsuggest.engine.default.reasons import explain
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.view import Query, View

# A tag that is merely recent or common looks like noise unless it is quite likely.
SURE_ENOUGH_TO_GUESS = 0.35


def rank(query: Query, view: View) -> Iterator[Suggestion]:
    candidates = candidates_for(query, view)
    if not len(candidates.ids):
        return
    scores = probabilities(candidates)
    for column in (-scores).argsort(kind="stable").tolist():
        score = scores.item(column)
        if view.guesses or score >= SURE_ENOUGH_TO_GUESS or candidates.is_tied_to_the_page(column):
            yield _suggestion(candidates, column, score)


def _suggestion(candidates: Candidates, column: int, score: float) -> Suggestion:
    tag = candidates.ids.item(column)
    new = candidates.new_tags.get(tag)
    return Suggestion(
        new or candidates.view.spelling(tag) or "", round(score, 5), explain(candidates, column), bool(new)
    )
