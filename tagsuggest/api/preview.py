"""The title and description of a pasted URL."""

from dataclasses import asdict

from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import UserRateThrottle

from tagsuggest.api.base import Endpoint
from tagsuggest.conf import config
from tagsuggest.errors import InvalidInput
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.cleaning import clean_url
from tagsuggest.services.fetching import FetchFailed, fetch_preview


class FetchThrottle(UserRateThrottle):
    scope = "tagsuggest-preview"
    rate = "30/min"


class PreviewPage(Endpoint):
    throttle_classes = [FetchThrottle]

    def post(self, request: Request) -> Response:
        if not config().FETCH_PAGES:
            raise NotFound("This site does not fetch pages. Its FETCH_PAGES setting turns that on.")
        self.permitted(DEFAULT_SCOPE)
        try:
            return Response(asdict(fetch_preview(clean_url(self.body.get("url")).strip())))
        except FetchFailed as error:
            raise InvalidInput(str(error), "url") from error
