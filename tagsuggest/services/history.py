"""The site's own posts, as a history to evaluate on."""

from tagsuggest.engine.memory import Sample
from tagsuggest.evaluation.histories import in_time_order
from tagsuggest.models import Post
from tagsuggest.services.cleaning import clean_scope
from tagsuggest.services.reading import entries


def site_history(scope: str) -> list[Sample]:
    posts = Post.objects.filter(scope=clean_scope(scope))
    return in_time_order(
        Sample(entry, public) for public in (True, False) for entry in entries(posts.filter(public=public))
    )
