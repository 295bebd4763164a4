"""Which post a form is editing, so that its own tags are not taken for evidence."""

from typing import Any

from tagsuggest.engine.keys import object_source
from tagsuggest.hosts import registry
from tagsuggest.models import Post
from tagsuggest.models.base import DEFAULT_SCOPE, database


def edited_source(user: Any, scope: str, pk: str, model: str | None = None) -> int | None:
    """`pk` is that of a host's object, or of one of the user's bookmarks. An unknown one is harmless.

    `model` is a label such as "blog.article", needed where models that share the scope may share a key.
    """
    hosts = [host for host in registry.feeding(scope) if model in (None, host.label)]
    sources = [object_source(scope, host.object_id(pk)) for host in hosts]
    posts = Post.objects.using(database()).values_list("source", flat=True)
    if scope == DEFAULT_SCOPE and model is None:
        return posts.filter(pk=pk, owner=user.pk).first() if pk.isdecimal() and len(pk) < 19 else None
    if len(sources) > 1:
        sources = list(posts.filter(source__in=sources))
    return sources[0] if len(sources) == 1 else None
