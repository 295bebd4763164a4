"""Suggestions and completions for a user."""

import time
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from tagsuggest import limits
from tagsuggest.conf import config
from tagsuggest.engine import completion
from tagsuggest.engine.recommend import recommend
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.view import Query
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.models.posts import PostQuerySet
from tagsuggest.services.cleaning import (
    clean_limit,
    clean_scope,
    clean_tag,
    clean_tags,
    clean_text,
    clean_time,
    clean_url,
)
from tagsuggest.services.live import open_view


def suggest(
    user: Any,
    *,
    url: str = "",
    title: str = "",
    description: str = "",
    tags: Iterable[str] = (),
    limit: int = 5,
    method: str | None = None,
    diversify: str | None = None,
    min_score: float | None = None,
    now: datetime | None = None,
    scope: str = DEFAULT_SCOPE,
    editing: int | None = None,
) -> list[Suggestion]:
    """Tags for a page, best first. `tags` are those already chosen; `editing` is the `source` of a post to ignore."""
    query, limit = make_query(url, title, description, tags, now), clean_limit(limit)
    method = method or config().METHOD
    guesses = min_score is not None or not config().MIN_SCORE
    if min_score is None:
        # Only the default method's scores are probabilities, which a threshold can judge.
        min_score = config().MIN_SCORE if method == "default" else 0
    elif not isinstance(min_score, int | float) or not 0 <= min_score <= 1:
        raise InvalidInput(f"min_score must be a number from 0 to 1, not {min_score!r}.", "min_score")
    diversifier = diversify or config().DIVERSIFY
    if editing is not None and now is None:
        query = _at_its_own_date(query, Post.objects.filter(source=editing, scope=clean_scope(scope)), user)
    with open_view(user, scope, leaving_out=editing) as view:
        view.guesses = guesses
        return recommend(query, view, method=method, diversifier=diversifier, limit=limit, min_score=min_score)


def complete(
    user: Any,
    typed: str,
    *,
    url: str = "",
    title: str = "",
    description: str = "",
    tags: Iterable[str] = (),
    limit: int = 10,
    scope: str = DEFAULT_SCOPE,
    editing: int | None = None,
) -> list[Suggestion]:
    """Tags in use that hold the typed text, the likeliest first."""
    query, limit, typed = make_query(url, title, description, tags), clean_limit(limit), clean_tag(typed, "typed")
    with open_view(user, scope, leaving_out=editing) as view:
        return completion.complete(typed, query, view, limit)


def _at_its_own_date(query: Query, edited: PostQuerySet, user: Any) -> Query:
    """An old post belongs with what was saved around it, not with today's."""
    for post in edited.visible_to(user).only("created"):
        return query._replace(now=post.created.timestamp()) if post.is_dated else query.after_a_pause()
    return query


def make_query(url: str, title: str, description: str, tags: Iterable[str], now: datetime | None = None) -> Query:
    return Query(
        clean_url(url),
        clean_text(title, "title")[: limits.ANALYSED_TITLE_LENGTH],
        clean_text(description, "description")[: limits.ANALYSED_DESCRIPTION_LENGTH],
        clean_tags(tags),
        time.time() if now is None else clean_time(now, "now").timestamp(),
    )
