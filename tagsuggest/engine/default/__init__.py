"""The default method: read the query, gather candidates and evidence from both indexes, and let a net score them."""

from collections.abc import Iterator

from tagsuggest.engine.default.blanket import is_strangers_blanket
from tagsuggest.engine.default.features import candidates_for
from tagsuggest.engine.default.ranker import probabilities
from tagsuggest.engine.default.reasons import Reasons
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.view import Query, View

# A tag that is merely recent or common looks like noise unless it is quite likely.
SURE_ENOUGH_TO_GUESS = 0.35


def rank(query: Query, view: View) -> Iterator[Suggestion]:
    candidates = candidates_for(query, view)
    if not len(candidates.ids):
        return
    scores = probabilities(candidates)
    reasons = None
    for column in (-scores).argsort(kind="stable").tolist():
        score, tag = round(scores.item(column), 5), candidates.ids.item(column)
        if score < view.floor:
            return
        if is_strangers_blanket(candidates, column):
            continue
        if view.guesses or score >= SURE_ENOUGH_TO_GUESS or candidates.is_tied_to_the_page(column):
            reasons = reasons or Reasons(candidates)
            new = candidates.new_tags.get(tag)
            yield Suggestion(new or view.spelling(tag) or "", score, reasons.of(column), bool(new))
