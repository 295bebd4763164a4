from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.checks import CheckMessage, Error, Warning
from django.shortcuts import resolve_url
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.urls import NoReverseMatch, Resolver404, get_resolver, resolve, reverse
from django.utils.module_loading import import_string

_MIDDLEWARE = (
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
)


def check_pages(**kwargs: Any) -> list[CheckMessage]:
    """Only the bookmark pages need any of this."""
    if not getattr(settings, "ROOT_URLCONF", None) or "tagsuggest" not in get_resolver().app_dict:
        return []
    return [*_api(), *_middleware(), *_files(), *_login()]


def _api() -> Iterator[CheckMessage]:
    try:
        reverse("tagsuggest-api:suggest")
    except NoReverseMatch:
        yield Warning(
            "The bookmark pages are mounted without the API, so their form shows no suggestions.",
            hint='Add path("api/", include("tagsuggest.api.urls")) to your URLs, under no other namespace.',
            id="tagsuggest.W014",
        )


def _middleware() -> Iterator[CheckMessage]:
    installed = [import_string(path) for path in settings.MIDDLEWARE]
    for path in _MIDDLEWARE:
        if not any(isinstance(each, type) and issubclass(each, import_string(path)) for each in installed):
            hint = f"Add {path!r} to MIDDLEWARE."
            yield Warning(f"The bookmark pages need {path.rpartition('.')[2]}.", hint=hint, id="tagsuggest.W015")


def _files() -> Iterator[CheckMessage]:
    try:
        get_template("tagsuggest/bookmark_list.html")
    except TemplateDoesNotExist:
        yield Error(
            "The bookmark pages' templates cannot be found.",
            hint='Give TEMPLATES a DjangoTemplates backend with "APP_DIRS": True.',
            id="tagsuggest.E016",
        )
    if not (settings.STATIC_URL and finders.find("tagsuggest/widget.js")):
        yield Warning(
            "The widget's script and the pages' styles would not be served.",
            hint="Set STATIC_URL, and keep AppDirectoriesFinder in STATICFILES_FINDERS.",
            id="tagsuggest.W017",
        )


def _login() -> Iterator[CheckMessage]:
    try:
        url = resolve_url(settings.LOGIN_URL)
        if url == "/accounts/login/":  # Django's default. One that the site chose may be served by something else.
            resolve(url)
    except (NoReverseMatch, Resolver404):
        yield Warning(
            f"The bookmark pages send visitors to LOGIN_URL, {settings.LOGIN_URL!r}, where there is no page.",
            hint='Set LOGIN_URL to your sign-in page, such as "admin:login".',
            id="tagsuggest.W018",
        )
