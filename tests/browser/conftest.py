"""Real Chromium against the live test server, which sends a strict Content-Security-Policy."""

import shutil

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client


@pytest.fixture(scope="module")
def chromium():
    """Per module, because Playwright leaves an event loop running in this thread until it stops."""
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    with pytest.MonkeyPatch.context() as patch, playwright.sync_playwright() as driver:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        playwright.expect.set_options(timeout=15_000)
        browser = driver.chromium.launch(executable_path=path)
        yield browser
        browser.close()
        connections.close_all()  # Django opens separate ones while a loop is running.


@pytest.fixture
def new_context(chromium):
    """new_context(**options) is a fresh browser profile, in which a script error or CSP violation fails the test."""
    contexts, faults = [], []

    def open_context(**options):
        context = chromium.new_context(**options)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        contexts.append(context)
        return context

    yield open_context
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def new_page(live_server, transactional_db, new_context):
    """new_page(user, **context options) is a page of the live server, signed in."""

    def open_page(user=None, **options):
        context = new_context(base_url=live_server.url, **options)
        if user is not None:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        return context.new_page()

    return open_page


@pytest.fixture
def visitor(django_user_model, transactional_db):
    return django_user_model.objects.create_user("visitor")


@pytest.fixture
def page(new_page, visitor):
    return new_page(visitor)


@pytest.fixture
def assert_accessible():
    """assert_accessible(page, within=None) runs axe-core on the page, or on what a selector matches."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()

    def check(page, within=None):
        violations = axe.run(page, context=within).response["violations"]
        assert [(found["id"], [node["html"] for node in found["nodes"]]) for found in violations] == []

    return check
