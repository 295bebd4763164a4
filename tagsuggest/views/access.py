from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect

from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.access import may_use

View = Callable[..., HttpResponseBase]


def bookmark_page(view: View) -> View:
    """For signed-in users of the default scope, whatever middleware the host has."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not may_use(request.user, DEFAULT_SCOPE):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return never_cache(login_required(csrf_protect(guarded)))
