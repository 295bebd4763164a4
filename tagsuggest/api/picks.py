"""The widget's report of how many suggestions it showed, and how many were kept."""

from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from tagsuggest.api.base import Endpoint
from tagsuggest.services.picks import count_picks


class Picks(Endpoint):
    def post(self, request: Request) -> Response:
        count_picks(self.scope, self.body.get("shown"), self.body.get("picked"))
        return Response(status=status.HTTP_204_NO_CONTENT)
