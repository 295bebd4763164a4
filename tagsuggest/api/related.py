"""Related posts, related tags and topics. Their services load NumPy, so they are imported at first use."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tagsuggest import limits
from tagsuggest.api.base import Endpoint
from tagsuggest.api.serializing import paged, validated


class _Limited(serializers.Serializer[Any]):
    limit = serializers.IntegerField(default=10, min_value=0, max_value=limits.SUGGESTIONS)


class _ByUrl(_Limited):
    url = serializers.CharField()


class _ByTag(_Limited):
    tag = serializers.CharField(max_length=limits.TAG_LENGTH)


class _TopicOutput(serializers.Serializer[Any]):
    def to_representation(self, topic: Any) -> dict[str, Any]:
        return {"share": topic.share, "tags": [{"tag": tag, "probability": chance} for tag, chance in topic.tags]}


class RelatedPosts(Endpoint):
    def get(self, request: Request) -> Response:
        from tagsuggest.services.related import related

        found = related(request.user, scope=self.scope, **validated(_ByUrl, request.query_params))
        shown = ("url", "title", "tags", "distance", "is_own")
        return Response({"results": [{name: getattr(post, name) for name in shown} for post in found]})


class RelatedTags(Endpoint):
    def get(self, request: Request) -> Response:
        from tagsuggest.services.related import related_tags

        found = related_tags(request.user, scope=self.scope, **validated(_ByTag, request.query_params))
        return Response({"results": found})


class Topics(Endpoint):
    def get(self, request: Request) -> Response:
        from tagsuggest.services.related import topics

        return paged(self, topics(request.user, scope=self.scope), _TopicOutput)
