"""Related bookmarks, related tags and topics, each limited to what the user can see now."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from django.db import transaction

from tagsuggest.engine import cooccurrence
from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.keys import resource_id, tag_id
from tagsuggest.engine.related import overlapping, terms_about, topic_distances
from tagsuggest.engine.topics.inference import top_terms, trained_model
from tagsuggest.errors import NotTrained
from tagsuggest.models import Post, TagNeighbour
from tagsuggest.models.base import DEFAULT_SCOPE, chunked, database, insert_rows
from tagsuggest.services.cleaning import clean_limit, clean_tag, clean_url, user_pk
from tagsuggest.services.live import open_view

NEIGHBOURS_STORED = 20
# A few tags say little about a mixture of topics, so Eq. 21 only chooses among resources that are alike already.
FEWEST_CANDIDATES = 20


@dataclass(frozen=True, slots=True)
class Related:
    """A post on a related resource: the user's own if they have one.

    `distance` is the symmetric KL divergence of the two topic mixtures, or None if the user's own index found the post.
    """

    url: str
    title: str
    tags: tuple[str, ...]
    distance: float | None
    is_own: bool
    post_id: int = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Topic:
    share: float  # of all uses of tags
    tags: list[tuple[str, float]]  # each with its probability in the topic


def related(user: Any, url: str, *, limit: int = 10, scope: str = DEFAULT_SCOPE) -> list[Related]:
    """Resources like this one, nearest first by topic. The user's own similar posts fill what topics cannot."""
    url, limit = clean_url(url), clean_limit(limit)
    resource, candidates = resource_id(url), max(FEWEST_CANDIDATES, 2 * limit)
    with open_view(user, scope) as view:
        terms = terms_about(url, view.entries_on(url))
        own = overlapping(view.own, terms, resource, candidates)
        try:
            model = view.model("tLDA")
        except NotTrained:
            posts, by_topic = own, {}
        else:
            shared = overlapping(view.public, terms, resource, candidates)
            posts = own | {other: post for other, post in shared.items() if other not in own}
            distances = dict(zip(posts, topic_distances(model, view, resource, list(posts)).tolist(), strict=True))
            by_topic = {other: distance for other, distance in distances.items() if distance < np.inf}
    nearest = list(dict.fromkeys([*sorted(by_topic, key=by_topic.__getitem__), *own]))[:limit]
    return _describe({posts[other]: by_topic.get(other) for other in nearest}, user)


def _describe(distances: dict[int, float | None], user: Any) -> list[Related]:
    """From each post's source and distance."""
    visible = Post.objects.using(database()).visible_to(user).only("source", "owner", "url", "title")
    posts = visible.prefetch_related("links").in_bulk(distances, field_name="source")
    found = []
    for post in filter(None, map(posts.get, distances)):
        is_own = post.owner_id is not None and post.owner_id == user_pk(user)
        tags = tuple(link.spelling for link in post.links.all() if is_own or (link.chosen and not link.hidden))
        found.append(Related(post.url, post.title, tags, distances[post.source], is_own, post.pk))
    return found


def related_tags(user: Any, tag: str, *, limit: int = 10, scope: str = DEFAULT_SCOPE) -> list[str]:
    """The tags that most often share a resource with this one: in the user's own posts first, then in public ones."""
    seed, limit = tag_id(clean_tag(tag, "tag")), clean_limit(limit)
    with open_view(user, scope) as view:
        found = [other for other, _ in cooccurrence.local_relevance(view.own, np.array([seed])).best_first()]
        if view.public.tags.spelling(seed):
            rows = TagNeighbour.objects.using(database()).filter(scope=scope, tag=seed)
            found += rows.order_by("-resources", "neighbour_id").values_list("neighbour", flat=True)
        others = dict.fromkeys(tag for tag in map(view.allowed_as, found) if tag and tag != seed)
        return list(islice(filter(None, map(view.spelling, others)), limit))


def refresh_neighbours(scope: str, model: Arrays | None) -> None:
    """Replace the scope's table by that of a trained `cooccurrence` part, or with None empty it."""
    with transaction.atomic(using=database()):
        TagNeighbour.objects.using(database()).filter(scope=scope).delete()
        for pairs in chunked(cooccurrence.strongest_pairs(model, NEIGHBOURS_STORED) if model else ()):
            rows = [(scope, *pair) for pair in pairs]
            insert_rows(TagNeighbour, ("scope", "tag", "neighbour", "resources"), rows, ignore_conflicts=True)


def topics(user: Any = None, *, tags: int = 10, scope: str = DEFAULT_SCOPE) -> list[Topic]:
    """tLDA's topics, the largest first, each with its top tags. Raises `NotTrained`. No user means public tags only."""
    tags = clean_limit(tags)
    found = []
    with open_view(user, scope) as view:
        model = trained_model(view, "tLDA")
        sizes, terms = model["sizes"], top_terms(model)
        for topic in np.argsort(-sizes, kind="stable").tolist():
            spelled = ((view.spelling(tag), probability) for tag, probability in terms[topic])
            if top := list(islice(((tag, probability) for tag, probability in spelled if tag), tags)):
                found.append(Topic(float(sizes[topic] / sizes.sum()), top))
    return found
