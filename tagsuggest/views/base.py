"""What the pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect

from tagsuggest.errors import InvalidInput
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.access import may_use

View = Callable[..., HttpResponseBase]
ROWS = 20


def bookmark_page(view: View) -> View:
    """For signed-in users of the default scope, whatever middleware the host has."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not may_use(request.user, DEFAULT_SCOPE):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return never_cache(login_required(csrf_protect(guarded)))


def tell(request: HttpRequest, news: str | InvalidInput) -> None:
    level = messages.ERROR if isinstance(news, InvalidInput) else messages.SUCCESS
    messages.add_message(request, level, str(news), fail_silently=True)


def page_of(request: HttpRequest, items: Any) -> "Page[Any]":
    return Paginator(items, ROWS).get_page(request.GET.get("page"))


def number(text: str | None, digits: int = 18) -> int:
    """0 for anything but a number that the database can hold."""
    return int(text) if text and text.isdecimal() and len(text) <= digits else 0
