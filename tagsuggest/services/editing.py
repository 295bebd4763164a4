"""Which post a form is editing, so that its own tags are not taken for evidence."""

from typing import Any

from tagsuggest.models import Post
from tagsuggest.models.base import DEFAULT_SCOPE, database
from tagsuggest.services.cleaning import clean_text
from tagsuggest.services.posts import object_source


def edited_source(user: Any, scope: str, pk: str) -> int | None:
    """`pk` is that of a host's object or, in the default scope, of the user's bookmark. An unknown one is harmless."""
    if scope != DEFAULT_SCOPE:
        return object_source(scope, clean_text(pk, "object"))
    if not (pk.isdecimal() and len(pk) < 19):
        return None
    return Post.objects.using(database()).filter(pk=pk, owner=user.pk).values_list("source", flat=True).first()
