"""The caller's own bookmarks. A host's objects are changed through the host."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import QuerySet
from rest_framework import ISO_8601, exceptions, serializers, status
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from tagsuggest import limits
from tagsuggest.api.base import Conflict, Endpoint
from tagsuggest.api.serializing import paged, validated
from tagsuggest.engine.keys import bookmark_source, tag_id
from tagsuggest.hosts import registry
from tagsuggest.models import Post
from tagsuggest.models.base import DEFAULT_SCOPE, database, in_transaction
from tagsuggest.services.bookmarks import move
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import delete_sources, locked, write_drafts

_Text = partial(serializers.CharField, required=False, allow_blank=True, trim_whitespace=False)
_Tags = partial(serializers.ListField, required=False, max_length=limits.TAGS_PER_POST)


class _Time(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        return value  # `Draft` converts it. Without USE_TZ, REST framework would give UTC and not the site's time.


class PostInput(serializers.Serializer[Any]):
    url = serializers.CharField(trim_whitespace=False)
    title = _Text()
    description = _Text()
    notes = _Text()
    tags = _Tags(child=_Text())
    hidden_tags = _Tags(child=_Text(), source="hidden")
    unconfirmed_tags = _Tags(child=_Text(), source="unconfirmed")
    public = serializers.BooleanField(required=False)
    created = _Time(required=False, allow_null=True, input_formats=[ISO_8601])


class PostOutput(serializers.Serializer[Post]):
    def to_representation(self, post: Post) -> dict[str, Any]:
        links = post.links.all()
        return {
            "id": post.pk,
            **{name: getattr(post, name) for name in ("scope", "url", "title", "description", "notes", "public")},
            "tags": [link.spelling for link in links],
            "hidden_tags": [link.spelling for link in links if link.hidden],
            "unconfirmed_tags": [link.spelling for link in links if not link.chosen],
            "created": post.created if post.is_dated else None,
            "modified": post.modified,
        }


class _Bookmarks(Endpoint):
    def own(self) -> QuerySet[Post]:
        posts = Post.objects.using(database()).filter(owner=self.request.user.pk, object_id="")
        return posts.defer("digest").prefetch_related("links")

    def save(self, draft: Draft) -> Any:
        """Call it in a transaction."""
        if draft.scope != DEFAULT_SCOPE and registry.named(draft.scope):
            raise exceptions.PermissionDenied(f"The scope {draft.scope!r} mirrors a model. Change its objects instead.")
        return PostOutput(self.own().get(pk=write_drafts([draft])[draft.source])).data


class Posts(_Bookmarks):
    def get(self, request: Request) -> Response:
        posts = self.own().filter(scope=self.scope).order_by("-created", "-pk")
        if "url" in request.query_params:
            posts = posts.filter(source=bookmark_source(self.scope, request.user.pk, request.query_params["url"]))
        if "tag" in request.query_params:
            posts = posts.filter(links__tag=tag_id(request.query_params["tag"]))
        return paged(self, posts, PostOutput)

    def post(self, request: Request) -> Response:
        draft = _with_hidden_tags(Draft(request.user.pk, scope=self.scope, **validated(PostInput, self.body)))
        existed = self.own().filter(source=draft.source).exists()
        saved = in_transaction(partial(self.save, draft))
        return Response(saved, status.HTTP_200_OK if existed else status.HTTP_201_CREATED)


class OnePost(_Bookmarks):
    def get(self, request: Request, pk: int) -> Response:
        return Response(PostOutput(self.find(pk)).data)

    def patch(self, request: Request, pk: int) -> Response:
        post, changes = self.find(pk), validated(PostInput, self.body, partial=True)
        if "tags" in changes:
            changes = {"unconfirmed": (), "hidden": None} | changes
        return Response(in_transaction(partial(self.change, post.pk, changes)))

    def delete(self, request: Request, pk: int) -> Response:
        post = self.find(pk)
        in_transaction(lambda: delete_sources(current.source for current in locked([post.pk])))
        return Response(status=status.HTTP_204_NO_CONTENT)

    def change(self, pk: int, changes: dict[str, Any]) -> Any:
        """From the post as it is once locked, so that no edit or deletion made meanwhile is undone."""
        for post in locked([pk]):
            draft = _with_hidden_tags(replace(Draft.of(post), **changes))
            if other := self.own().filter(source=draft.source).exclude(pk=pk).first():
                raise Conflict(f"Your post {other.pk} already has that URL. Change or delete that one.")
            move(post, draft)
            return self.save(draft)
        raise exceptions.NotFound

    def find(self, pk: int) -> Post:
        post = get_object_or_404(self.own(), pk=pk)
        self.permitted(post.scope)
        return post


def _with_hidden_tags(draft: Draft) -> Draft:
    """As in an imported file, a tag may be listed among the hidden ones alone."""
    return replace(draft, tags=[*draft.tags, *draft.hidden]) if draft.hidden else draft
