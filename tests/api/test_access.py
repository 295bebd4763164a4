import base64
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from tagsuggest.api import throttle, urls

PATHS = [
    reverse(f"{urls.app_name}:{route.name}", args=[1] * len(route.pattern.converters)) for route in urls.urlpatterns
]


def only_the_lab(user, scope):
    return scope == "lab"


@pytest.mark.parametrize("path", PATHS)
def test_every_endpoint_needs_a_signed_in_user(db, path):
    assert {APIClient().generic(method, path).status_code for method in ("GET", "POST", "PATCH", "DELETE")} == {403}


@pytest.mark.parametrize("path", [path for path in PATHS if "1" not in path and "openapi" not in path])
def test_every_endpoint_asks_the_site_about_the_scope(client_of, admin_user, settings, path):
    settings.TAGSUGGEST = {"SCOPE_ACCESS": f"{__name__}.only_the_lab", "FETCH_PAGES": True}
    body = {"typed": "a", "items": [], "url": "id:1", "tag": "a", "shown": 1, "picked": 0}
    client = client_of(admin_user)
    assert {client.get(path).status_code, client.post(path, body).status_code} - {405} == {403}


def test_a_scope_is_closed_until_the_site_opens_it(api, settings):
    assert api.post("/api/suggest/", {"scope": "lab"}).status_code == 403
    settings.TAGSUGGEST = {"SCOPE_ACCESS": f"{__name__}.only_the_lab"}
    assert api.post("/api/suggest/", {"scope": "lab"}).status_code == 200


def test_a_session_needs_the_csrf_token_and_the_sites_other_ways_in_work(make_user):
    user, client = make_user("cy", password="right"), APIClient(enforce_csrf_checks=True)
    basic = {"Authorization": f"Basic {base64.b64encode(b'cy:right').decode()}"}
    assert client.post("/api/suggest/", {}, format="json", headers=basic).status_code == 200
    client.force_login(user)
    assert "CSRF" in client.post("/api/suggest/", {}, format="json").json()["detail"]


def test_each_user_has_a_budget_for_the_minute(api, client_of, bob, settings, monkeypatch):
    settings.TAGSUGGEST = {"REQUESTS_PER_MINUTE": 4}
    monkeypatch.setattr(throttle, "time", SimpleNamespace(time=lambda: 645))
    assert api.post("/api/suggest/batch/", {"items": [{}] * 3}).status_code == 200
    assert api.get("/api/posts/").status_code == 200
    refused = api.post("/api/suggest/", {})
    assert (refused.status_code, refused["Retry-After"]) == (429, "15")
    assert client_of(bob).post("/api/suggest/", {}).status_code == 200
    monkeypatch.setattr(throttle, "time", SimpleNamespace(time=lambda: 660))
    assert api.post("/api/suggest/", {}).status_code == 200


OTHER_DEFAULTS = """
import json, django
from django.conf import settings
settings.configure(
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "tagsuggest"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    ROOT_URLCONF="tagsuggest.api.urls", ALLOWED_HOSTS=["*"], SECRET_KEY="unused",
    REST_FRAMEWORK={
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
        "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.FormParser"],
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.AdminRenderer"],
        "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
        "DEFAULT_THROTTLE_RATES": {"user": "1/day"},
        "DEFAULT_VERSIONING_CLASS": "rest_framework.versioning.NamespaceVersioning",
        "ALLOWED_VERSIONS": ["v9"],
    },
)
django.setup()
from django.contrib.auth.models import User
from django.core.management import call_command
from rest_framework.test import APIClient
call_command("migrate", verbosity=0)
client = APIClient()
client.force_authenticate(User.objects.create_user("ann"))
saved = client.post("/posts/", {"url": "id:1"}, format="json")
print(json.dumps([saved.status_code, client.get("/posts/").json()["count"]]))
"""


@pytest.mark.slow
def test_the_sites_other_rest_framework_defaults_do_not_apply():
    child = subprocess.run([sys.executable, "-c", OTHER_DEFAULTS], capture_output=True, text=True)
    assert child.stderr == ""
    assert json.loads(child.stdout) == [201, 1]
