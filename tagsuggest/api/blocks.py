"""A chip's "never suggest this", and its reversal."""

from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from tagsuggest.api.base import Endpoint
from tagsuggest.services import rules


class Block(Endpoint):
    def post(self, request: Request) -> Response:
        rules.block(request.user, scope=self.scope, tag=self.tag())
        return Response(status=status.HTTP_204_NO_CONTENT)

    def delete(self, request: Request) -> Response:
        rules.unblock(request.user, scope=self.scope, tag=self.tag())
        return Response(status=status.HTTP_204_NO_CONTENT)

    def tag(self) -> str:
        # Some clients and proxies drop the body of a DELETE.
        return rules.required_tag(self.body.get("tag", self.request.query_params.get("tag")))
