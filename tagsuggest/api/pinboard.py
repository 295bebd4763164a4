"""Pinboard's `posts/suggest`. Include this module under `v1/`."""

import re
from typing import Any
from xml.etree import ElementTree

from django.apps import apps
from django.urls import re_path
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication, BasicAuthentication, TokenAuthentication
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from tagsuggest.api.base import AsciiJSONRenderer, Endpoint
from tagsuggest.errors import InvalidInput
from tagsuggest.models.base import DEFAULT_SCOPE

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class TokenInQuery(BaseAuthentication):
    """`auth_token=name:key`, checked by the host's own token class if it has one."""

    def __init__(self, others: list[BaseAuthentication]) -> None:
        self.tokens = next((other for other in others if isinstance(other, TokenAuthentication)), None)
        if self.tokens is None and apps.is_installed("rest_framework.authtoken"):
            self.tokens = TokenAuthentication()

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        if "auth_token" not in request.query_params:
            return None
        if self.tokens is None:
            raise exceptions.AuthenticationFailed("This site has no tokens. Install rest_framework.authtoken.")
        name, _, key = request.query_params["auth_token"].rpartition(":")
        if not key.isprintable():
            raise exceptions.AuthenticationFailed("Invalid token.")
        user, token = self.tokens.authenticate_credentials(key)
        if user.get_username().casefold() != name.casefold():
            raise exceptions.AuthenticationFailed("Invalid token.")
        return user, token

    def authenticate_header(self, request: Request) -> str:
        return 'Basic realm="api"'


class XMLRenderer(BaseRenderer):
    media_type = "text/xml"

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        if isinstance(data, dict):
            root = ElementTree.Element("result", code=str(data["detail"]))
        else:
            root = ElementTree.Element("suggested")
            for kind, tags in (pair for group in data for pair in group.items()):
                for tag in tags:
                    ElementTree.SubElement(root, kind).text = tag
        text = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
        return f'<?xml version="1.0" encoding="UTF-8" ?>\n{text}'.encode()


class PinboardSuggest(Endpoint):
    def get_authenticators(self) -> list[BaseAuthentication]:
        hosts = super().get_authenticators()
        return [TokenInQuery(hosts), *hosts, BasicAuthentication()]

    def get_renderers(self) -> list[BaseRenderer]:
        return [AsciiJSONRenderer() if self.request.GET.get("format") == "json" else XMLRenderer()]

    def get(self, request: Request) -> Response:
        from tagsuggest.services.url_tags import popular_and_recommended  # loads NumPy

        self.permitted(DEFAULT_SCOPE)
        url = request.query_params.get("url", "")
        if not url.strip():
            raise InvalidInput("missing url", "url")
        popular, recommended = popular_and_recommended(request.user, url)
        return Response([{"popular": popular}, {"recommended": recommended}])


app_name = "tagsuggest-pinboard"
urlpatterns = [re_path(r"^posts/suggest/?$", PinboardSuggest.as_view(), name="suggest")]
