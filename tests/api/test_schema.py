"""The API against its OpenAPI schema."""

from importlib.resources import files

import pytest
import yaml
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, settings

import tagsuggest
from tagsuggest.api import urls
from tagsuggest.engine.methods import METHODS
from tagsuggest.engine.recommend import DIVERSIFIERS
from tagsuggest.models import Post
from tagsuggest.training.runs import want_run

schemathesis = pytest.importorskip("schemathesis")
DOCUMENT = yaml.safe_load(files("tagsuggest.api").joinpath("openapi.yaml").read_text("utf-8"))
schema = schemathesis.openapi.from_dict(DOCUMENT | {"servers": [{"url": "/api"}], "security": []})
CHECKS = ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]


def test_the_schema_is_valid_is_served_and_lists_every_operation(api):
    schema.validate()
    assert yaml.safe_load(api.get("/api/openapi.yaml").content) == DOCUMENT
    served = {
        (f"/{route.pattern}".replace("<int:pk>", "{id}"), method)
        for route in urls.urlpatterns
        for method in ("get", "post", "put", "patch", "delete")
        if hasattr(route.callback.cls, method) and route.name != "schema"
    }
    assert served == {(path, key) for path, item in DOCUMENT["paths"].items() for key in item if key != "parameters"}


def test_the_schema_lists_every_method_and_diversifier():
    fields = DOCUMENT["components"]["schemas"]["Question"]["allOf"][1]["properties"]
    assert (set(fields["method"]["enum"]), set(fields["diversify"]["enum"])) == (
        {*METHODS, None},
        {*DIVERSIFIERS, None},
    )


@pytest.fixture
def signed_in(client, admin_user, settings):
    """A session. As with Django's test client, a request leaves the test's transaction open."""
    settings.ALLOWED_HOSTS = ["localhost"]
    settings.TAGSUGGEST = {"FETCH_PAGES": False, "REQUESTS_PER_MINUTE": None}
    client.force_login(admin_user)
    for number in range(2):
        tagsuggest.save_post(admin_user, f"id:{number}", title="Night trains", tags=["rail", "0"], public=True)
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    csrf = "a" * 32
    cookies = {"sessionid": client.cookies["sessionid"].value, "csrftoken": csrf}
    yield {"cookies": cookies, "headers": {"X-CSRFToken": csrf}}
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@schema.parametrize()
@settings(max_examples=15, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
def test_generated_requests_get_documented_answers(case, signed_in):
    # Most generated scopes and ids name nothing, and would be refused before any other field is read.
    for part in (case.body, case.query):
        if isinstance(part, dict) and isinstance(part.get("scope"), str) and len(part["scope"]) % 4:
            part["scope"] = "default"
    if "{id}" in case.path:
        number = str((case.path_parameters or {}).get("id"))
        row = want_run("default", "A test")[0] if "runs" in case.path else Post.objects.first()
        is_routed = number.isascii() and number.isdecimal()  # Django itself answers any other
        case.path_parameters = {"id": number if is_routed and int(number) % 4 == 1 else getattr(row, "pk", 0)}
    response = case.call(app=WSGIHandler(), **signed_in)
    assert b"credentials" not in response.content
    assert b"CSRF" not in response.content
    case.validate_response(response, checks=schemathesis.checks.CHECKS.get_by_names(CHECKS))
