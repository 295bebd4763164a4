"""What every endpoint shares. Only authentication comes from the host's REST framework settings."""

from functools import cached_property
from typing import IO, Any, cast

from django.core.exceptions import RequestDataTooBig
from rest_framework import exceptions, parsers, status
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle
from rest_framework.utils import json
from rest_framework.views import APIView, exception_handler

from tagsuggest import limits
from tagsuggest.api.throttle import MinuteThrottle
from tagsuggest.errors import InvalidInput, NotTrained
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.access import may_use
from tagsuggest.services.cleaning import clean_scope


class TooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_detail = f"The request is too large. The limit is {limits.REQUEST_BYTES:,} bytes."


class Conflict(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT


class ObjectParser(parsers.JSONParser):
    """One JSON object of bounded size."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(limits.REQUEST_BYTES + 1)
        if len(body) > limits.REQUEST_BYTES:
            raise TooLarge
        try:
            data = json.loads(body.decode())  # UTF-8, whatever charset the caller names
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None
        except ValueError as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from None
        if not isinstance(data, dict):
            raise exceptions.ParseError('The body must be a JSON object, such as {"title": "Night trains"}.')
        return data


class OnlyJSON(DefaultContentNegotiation):
    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0] if request.content_type == "application/json" else super().select_parser(request, parsers)

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type


class AsciiJSONRenderer(JSONRenderer):
    # An error may quote half of a surrogate pair, which UTF-8 cannot hold.
    ensure_ascii = True

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        content: bytes = super().render(data, None, renderer_context)
        # Without a length, a server sends the answer in chunks, and the client waits for the last.
        renderer_context["response"]["Content-Length"] = len(content)
        return content


class Endpoint(APIView):
    """For signed-in users. Take the scope from `self.scope`, which checks that the caller may use it."""

    permission_classes: list[type[BasePermission]] = [IsAuthenticated]
    throttle_classes: list[type[BaseThrottle]] = [MinuteThrottle]
    parser_classes = [ObjectParser]
    renderer_classes: list[type[BaseRenderer]] = [AsciiJSONRenderer]
    content_negotiation_class: Any = OnlyJSON
    versioning_class = None
    metadata_class = None
    schema = None  # we ship our own, and stay out of the host's
    http_method_names = ["get", "post", "put", "patch", "delete", "head"]

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "private, no-store"}

    def get_authenticators(self) -> list[BaseAuthentication]:
        # The widget has only its page's session, even on a site whose own API goes by tokens.
        found = super().get_authenticators()
        has_session = any(isinstance(authenticator, SessionAuthentication) for authenticator in found)
        return found if has_session else [*found, SessionAuthentication()]

    @property
    def body(self) -> dict[str, Any]:
        return cast("dict[str, Any]", self.request.data)  # the parser allows nothing else

    @cached_property
    def scope(self) -> str:
        """The `scope` of the body, else of the query string."""
        named = self.body.get("scope")
        return self.permitted(self.request.query_params.get("scope", DEFAULT_SCOPE) if named is None else named)

    def permitted(self, scope: Any) -> str:
        scope = clean_scope(scope)
        if not may_use(self.request.user, scope):
            raise exceptions.PermissionDenied(f"You may not use the scope {scope!r}.")
        return str(scope)

    def get_exception_handler(self) -> Any:
        return answer_error


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every refusal is {"detail": a sentence}, with "field" where one is at fault."""
    if isinstance(error, InvalidInput):
        error = exceptions.ParseError({"detail": str(error), "field": error.field})
    elif isinstance(error, exceptions.ValidationError) and isinstance(error.detail, dict):
        field, problems = next(iter(error.detail.items()))
        error = exceptions.ParseError({"detail": f"{field}: {_first_message(problems)}", "field": str(field)})
    elif isinstance(error, NotTrained):
        error = Conflict(str(error))
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge("The request is larger than this site's DATA_UPLOAD_MAX_MEMORY_SIZE.")
    return exception_handler(error, context)


def _first_message(problems: Any) -> str:
    if isinstance(problems, str):
        return problems
    return _first_message(next(iter(problems.values() if isinstance(problems, dict) else problems)))
