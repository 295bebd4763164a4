import pytest
from django.urls import reverse

from tagsuggest.models import Post

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

TABLE = b"url,title,date,stars\nhttps://e.test/,Night trains,01/02/2024,5\nTotal,,,5\n"


def choose_file(page):
    page.goto(reverse("tagsuggest:transfer"))
    page.get_by_label("Export file").set_input_files({"name": "links.csv", "mimeType": "text/csv", "buffer": TABLE})


def test_one_choice_of_file_lasts_through_refusal_preview_and_import(page, assert_accessible):
    choose_file(page)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("day or the month first")
    page.get_by_label("Date order").select_option("day-first")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("1 skipped: not a URL")).to_be_visible()
    assert not Post.objects.exists()
    assert_accessible(page)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()
    assert Post.objects.get().created.month == 2
    page.get_by_role("link", name="Tag the 1 that has no tags").click()
    expect(page.get_by_role("link", name="Review one by one")).to_be_visible()


def test_a_proxys_refusal_is_explained(page):
    choose_file(page)
    page.route("**/*", lambda route: route.fulfill(status=413, body="Too large"))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("The server did not finish")).to_be_visible()
    expect(page.get_by_role("button", name="Import")).to_be_enabled()
