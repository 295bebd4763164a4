"""Which posts are waiting, and which tags to propose for them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from django.db.models import Exists, OuterRef, QuerySet

from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post, PostTag, Proposal, Skip
from tagsuggest.models.base import chunked, database

if TYPE_CHECKING:
    from tagsuggest.engine.view import View

# The highest that still tags a third of the posts in `python -m benchmarks.backlog --choose`.
THRESHOLD = 0.7
# On a backlog, a post's further tags are right this much less often than best tags of the same score.
FURTHER_TAGS = 0.85
LOWEST_THRESHOLD = 0.05
# Words of the text that look sure to become new tags are often wrong, and would add to the vocabulary unreviewed.
NEW_TAGS_BELOW = 0.5
TAGS_PER_POST = 20
# The most for a tag that is likely only because nearly all tagged posts have it. Waiting posts may be another kind.
BLANKET_SCORE = 0.2
# Posts to a transaction, and so the most that a stop can lose.
STEP = 200
# Opening a view costs a query, and other threads wait while it is open.
POSTS_PER_VIEW = 25


def untagged(posts: QuerySet[Post]) -> QuerySet[Post]:
    return _not_skipped(posts).filter(~Exists(PostTag.objects.filter(post=OuterRef("pk"))))


def unconfirmed(posts: QuerySet[Post]) -> QuerySet[Post]:
    return _not_skipped(posts).filter(Exists(PostTag.objects.filter(post=OuterRef("pk"), chosen=False)))


def _not_skipped(posts: QuerySet[Post]) -> QuerySet[Post]:
    return posts.filter(~Exists(Skip.objects.filter(post=OuterRef("pk"))))


def clean_threshold(value: Any) -> float:
    if not isinstance(value, int | float) or not LOWEST_THRESHOLD <= value <= 1:
        raise InvalidInput(f"The threshold is a probability from {LOWEST_THRESHOLD} to 1, not {value!r}.", "threshold")
    return float(value)


def propose(
    ids: Iterable[int], threshold: float, limit: int = TAGS_PER_POST
) -> Iterator[tuple[Post, list[Suggestion]]]:
    """Each post, with the tags at or above the threshold that it has not been offered before."""
    from tagsuggest.services.live import open_view  # loads NumPy, which a URLconf must not

    posts = Post.objects.using(database()).defer("digest").prefetch_related("owner").order_by("-pk")
    for chunk in chunked(ids, STEP):
        earlier = defaultdict(list)
        for pk, spelling in Proposal.objects.using(database()).filter(post__in=chunk).values_list("post", "spelling"):
            earlier[pk].append(spelling)
        for (owner, scope), theirs in groupby(posts.filter(pk__in=chunk), attrgetter("owner", "scope")):
            for few in chunked(theirs, POSTS_PER_VIEW):
                with open_view(owner, scope) as view:
                    view.new_tags &= threshold < NEW_TAGS_BELOW
                    proposed = [(post, _suggestions(post, view, earlier[post.pk], threshold, limit)) for post in few]
                yield from proposed


def _suggestions(post: Post, view: "View", earlier: list[str], threshold: float, limit: int) -> list[Suggestion]:
    from tagsuggest.engine.default.blanket import is_blanket
    from tagsuggest.engine.recommend import recommend
    from tagsuggest.engine.text import twin_key
    from tagsuggest.services.suggestions import make_query

    query = make_query(post.url, post.title, post.description, ()).after_a_pause()
    # Whatever the site's method, a threshold needs the default one's probabilities.
    found = recommend(query, view, limit=limit + len(earlier), min_score=threshold)
    if doubtful := {one.tag for one in found if is_blanket(one.tag, query, view)}:
        found = [replace(one, score=min(one.score, BLANKET_SCORE)) if one.tag in doubtful else one for one in found]
        found.sort(key=attrgetter("score"), reverse=True)
    found[1:] = [replace(one, score=one.score * FURTHER_TAGS) for one in found[1:]]
    if post.object_id and post.public:
        # A host shows every tag in its field, so none may come from the owner's private posts.
        found = [one for one in found if one.is_new or view.public.tags.spelling(tag_id(one.tag))]
    refused = {twin_key(form) for tag in earlier for form in (tag, view.aliases.get(tag_id(tag), tag))}
    return [one for one in found if one.score >= threshold and twin_key(one.tag) not in refused][:limit]
