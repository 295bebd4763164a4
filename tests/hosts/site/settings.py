"""A site with one app for each kind of host. The guides quote its code."""

from tests.settings import *  # noqa: F403
from tests.settings import DATABASES, INSTALLED_APPS, MIDDLEWARE

if "sqlite" not in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["NAME"] += "_hosts"

ROOT_URLCONF = "tests.hosts.site.urls"
INSTALLED_APPS = [
    *(f"tests.hosts.site.{app}" for app in ("blog", "links", "news", "recipes", "shop")),
    *INSTALLED_APPS,
    "rest_framework.authtoken",
    "taggit",
    "modelcluster",
    "wagtail",
    *(f"wagtail.{app}" for app in ("admin", "documents", "images", "search", "snippets", "users")),
]
# Wagtail's editor has inline scripts and styles of its own.
MIDDLEWARE = [name for name in MIDDLEWARE if "content_security_policy" not in name]
MEDIA_URL = "/media/"
WAGTAIL_SITE_NAME = "News"
WAGTAILADMIN_BASE_URL = "http://localhost"
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_AUTOSAVE_INTERVAL = 0  # it would race with a test that submits within a second
# The default backend needs tables that only its migrations make, and these tests run none.
WAGTAILSEARCH_BACKENDS = {"default": {"BACKEND": "wagtail.search.backends.database.fallback", "AUTO_UPDATE": False}}

TAGSUGGEST = {"SCOPE_ACCESS": "tests.hosts.site.shop.access.may_use"}
REST_FRAMEWORK = {"DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"]}
