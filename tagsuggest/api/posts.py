"""The caller's own bookmarks. A host's objects are changed through the host."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.db import transaction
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
from tagsuggest.services.bookmarks import save_edit
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import delete_sources, write_drafts

_Text = partial(serializers.CharField, required=False, allow_blank=True, trim_whitespace=False)


class PostInput(serializers.Serializer[Any]):
    url = serializers.CharField(trim_whitespace=False)
    title = _Text()
    description = _Text()
    notes = _Text()
    tags = serializers.ListField(child=_Text(), required=False, max_length=limits.TAGS_PER_POST)
    hidden_tags = serializers.ListField(child=_Text(), required=False, max_length=limits.TAGS_PER_POST, source="hidden")
    public = serializers.BooleanField(required=False)
    created = serializers.DateTimeField(required=False, input_formats=[ISO_8601])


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
        if draft.scope != DEFAULT_SCOPE and registry.named(draft.scope):
            raise exceptions.PermissionDenied(f"The scope {draft.scope!r} mirrors a model. Change its objects instead.")
        return in_transaction(lambda: PostOutput(self.own().get(pk=write_drafts([draft])[draft.source])).data)


class Posts(_Bookmarks):
    def get(self, request: Request) -> Response:
        posts = self.own().filter(scope=self.scope).order_by("-created", "-pk")
        if "url" in request.query_params:
            posts = posts.filter(source=bookmark_source(self.scope, request.user.pk, request.query_params["url"]))
        if "tag" in request.query_params:
            posts = posts.filter(links__tag=tag_id(request.query_params["tag"]))
        return paged(self, posts, PostOutput)

    def post(self, request: Request) -> Response:
        draft = Draft(request.user.pk, scope=self.scope, **validated(PostInput, self.body))
        existed = self.own().filter(source=draft.source).exists()
        return Response(self.save(draft), status.HTTP_200_OK if existed else status.HTTP_201_CREATED)


class OnePost(_Bookmarks):
    def get(self, request: Request, pk: int) -> Response:
        return Response(PostOutput(self.find(pk)).data)

    def patch(self, request: Request, pk: int) -> Response:
        post, changes = self.find(pk), validated(PostInput, self.body, partial=True)
        if "tags" in changes:
            changes["unconfirmed"] = ()
        draft = replace(Draft.of(post), **changes)
        if draft.source == post.source:
            return Response(self.save(draft))
        if other := self.own().filter(source=draft.source).first():
            raise Conflict(f"Your post {other.pk} already has that URL. Change or delete that one.")
        with transaction.atomic(using=database()):
            save_edit(post, draft)
            return Response(self.save(draft))

    def delete(self, request: Request, pk: int) -> Response:
        delete_sources([self.find(pk).source])
        return Response(status=status.HTTP_204_NO_CONTENT)

    def find(self, pk: int) -> Post:
        post = get_object_or_404(self.own(), pk=pk)
        self.permitted(post.scope)
        return post
