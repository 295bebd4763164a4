from datetime import date, timedelta

import pytest

import tagsuggest
from tagsuggest.models import DailyPicks, Post, Run, Snapshot
from tagsuggest.training.runs import ready_stages
from tagsuggest.training.working import perform, work_through
from tests.operations.corpus import fill

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser
ADMIN = "/admin/tagsuggest/"


@pytest.fixture
def owner(transactional_db, admin_user, settings):
    settings.TAGSUGGEST, settings.LOGIN_URL = {"TOPICS": 3, "SWEEPS": 5}, "admin:login"
    fill([admin_user])
    return admin_user


def test_retrain_now_shows_live_progress(new_page, owner, assert_accessible):
    page = new_page(owner)
    page.goto(ADMIN)
    page.get_by_role("link", name="Status").click()
    page.get_by_role("button", name="Retrain now").click()
    expect(page.locator("#run h2")).to_have_text("Wanted")
    perform(ready_stages("default")[0].pk)
    expect(page.get_by_role("row", name="sync")).to_contain_text("Done")
    assert_accessible(page, within="#content")
    work_through(Run.objects.get())
    expect(page.get_by_role("row", name="publish")).to_contain_text("serves")
    expect(page.locator("#run-news")).to_have_text("Done")


def test_every_page_is_accessible_and_fits(new_page, owner, assert_accessible):
    run = tagsuggest.retrain(topics="auto")
    tagsuggest.retrain()
    for days in range(3):
        DailyPicks.objects.create(day=date.today() - timedelta(days), shown=10, picked=days)
    page = new_page(owner)
    # To follow the `@import` in Django's forms.css, axe adds an inline style of its own.
    phone = new_page(owner, color_scheme="dark", viewport={"width": 375, "height": 800}, bypass_csp=True)
    pages = ["", "post/", f"post/{Post.objects.first().pk}/change/", "tag/", "resource/", "tagrule/add/", "run/"]
    pages += [f"run/{run.pk}/change/", "snapshot/", "run/status/", "run/topics/"]
    pages += ["run/compare/?title=Bread&methods=default&methods=TT&diversify=default"]
    for path in [*pages, f"snapshot/{Snapshot.objects.earliest('number').pk}/change/"]:
        assert page.goto(ADMIN + path).ok
        phone.goto(ADMIN + path)
        assert_accessible(phone)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 375, path
    page.get_by_role("button", name="Restore this version").click()
    expect(page.get_by_text("serves again")).to_be_visible()
