"""From a query to the list that a person sees: rank by a method, apply the asker's rules, diversify."""

from collections.abc import Iterator
from itertools import takewhile

from tagsuggest.engine import default
from tagsuggest.engine.diversity import DIVERSIFIERS, diversify
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.text import twin_key
from tagsuggest.engine.view import Method, Query, View
from tagsuggest.errors import InvalidInput


def method_named(name: str) -> Method:
    if name == "default":
        return default.rank
    from tagsuggest.engine.methods import METHODS  # most processes never need the papers' code

    if name not in METHODS:
        raise InvalidInput(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.", "method")
    return METHODS[name]


def recommend(
    query: Query, view: View, *, method: str = "default", diversifier: str = "default", limit: int, min_score: float = 0
) -> list[Suggestion]:
    rank = method_named(method)
    if diversifier not in DIVERSIFIERS:
        choices = ", ".join(DIVERSIFIERS)
        raise InvalidInput(f"There is no diversifier {diversifier!r}. Choose from: {choices}.", "diversify")
    view.floor = min_score
    ranked = takewhile(lambda suggestion: suggestion.score >= min_score, rank(query, view))
    ranked_and_allowed = allowed(ranked, query, view)
    if query.tags and diversifier != "none":
        twins = {twin_key(tag) for tag in query.tags}
        ranked_and_allowed = (found for found in ranked_and_allowed if twin_key(found.tag) not in twins)
    return diversify(diversifier, ranked_and_allowed, limit, view)


def allowed(ranked: Iterator[Suggestion], query: Query, view: View) -> Iterator[Suggestion]:
    """Without chosen, blocked and repeated tags, and with each merged tag replaced by the one it was merged into."""
    seen = {tag_id(tag) for tag in query.tags}
    for suggestion in ranked:
        tag = tag_id(suggestion.tag)
        if tag in view.aliases:
            reason = view.translations.gettext("It replaces “%(tag)s”") % {"tag": suggestion.tag}
            spelling = view.aliases[tag]
            tag = tag_id(spelling)
            known = view.spelling(tag)
            suggestion = Suggestion(known or spelling, suggestion.score, reason, is_new=known is None)
        if tag not in seen and tag not in view.blocked and (view.new_tags or not suggestion.is_new):
            seen.add(tag)
            yield suggestion
