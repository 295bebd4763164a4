"""Suggest and complete. They run on every keystroke, so the services check their input, and no serializer does."""

from collections.abc import Iterable
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

import tagsuggest
from tagsuggest import limits
from tagsuggest.api.base import Endpoint
from tagsuggest.api.throttle import MinuteThrottle
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.errors import InvalidInput
from tagsuggest.hosts.editing import edited_source

_CONTEXT: dict[str, tuple[type, ...]] = {
    "url": (str,),
    "title": (str,),
    "description": (str,),
    "tags": (list,),
    "limit": (int,),
    "object": (str, int),
    "model": (str,),
}
_RANKING: dict[str, tuple[type, ...]] = {"method": (str,), "diversify": (str,), "min_score": (float, int)}
_JSON_NAMES = {str: "a string", list: "a list of strings", int: "a whole number", float: "a number"}


class Suggest(Endpoint):
    def post(self, request: Request) -> Response:
        return Response(self.answer(self.body))

    def answer(self, asked: dict[str, Any]) -> dict[str, Any]:
        arguments = _context(self, asked) | _typed(asked, _RANKING)
        return _listed(tagsuggest.suggest(self.request.user, **arguments))


class SuggestBatch(Suggest):
    def post(self, request: Request) -> Response:
        items = self.body.get("items")
        if not (isinstance(items, list) and len(items) <= limits.BATCH and all(type(item) is dict for item in items)):
            raise InvalidInput(f"items must be a list of at most {limits.BATCH} objects.", "items")
        throttle = MinuteThrottle()
        if not throttle.spend(request.user, len(items[1:])):
            self.throttled(request, throttle.wait())
        scope, results = self.scope, []
        for position, item in enumerate(items):
            try:
                if item.get("scope") not in (None, scope):
                    raise InvalidInput("A batch has one scope. Name it beside items.", "scope")
                results.append(self.answer(item))
            except InvalidInput as error:
                raise InvalidInput(f"Item {position}: {error}", f"items[{position}].{error.field}") from None
        return Response({"results": results})


class Complete(Endpoint):
    def post(self, request: Request) -> Response:
        typed = self.body.get("typed")
        if not isinstance(typed, str):
            raise InvalidInput("typed is required: the part of a tag typed so far, as a string.", "typed")
        return Response(_listed(tagsuggest.complete(request.user, typed, **_context(self, self.body))))


def _context(view: Endpoint, asked: dict[str, Any]) -> dict[str, Any]:
    arguments = {"scope": view.scope, **_typed(asked, _CONTEXT)}
    if len(arguments.get("tags", ())) > limits.TAGS_PER_POST:
        raise InvalidInput(f"A post can have at most {limits.TAGS_PER_POST} tags.", "tags")
    pk, model = arguments.pop("object", None), arguments.pop("model", None)
    if pk is not None:
        arguments["editing"] = edited_source(view.request.user, view.scope, str(pk), model)
    return arguments


def _typed(asked: dict[str, Any], types: dict[str, tuple[type, ...]]) -> dict[str, Any]:
    """Those of the fields that were given. Null is as good as absent."""
    given = {name: asked[name] for name in types if asked.get(name) is not None}
    for name, value in given.items():
        if type(value) not in types[name]:
            raise InvalidInput(f"{name} must be {_JSON_NAMES[types[name][0]]}.", name)
    return given


def _listed(found: Iterable[Suggestion]) -> dict[str, Any]:
    return {"suggestions": [{"tag": s.tag, "score": s.score, "reason": s.reason, "is_new": s.is_new} for s in found]}
