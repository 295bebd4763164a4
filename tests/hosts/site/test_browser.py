"""The widget in the real admin and the real Wagtail editor, from typing a title to the stored tag."""

import pytest

from tests.browser.conftest import assert_accessible, chromium, new_context, new_page  # noqa: F401

from .blog.models import Article, Series
from .news.models import Brief, Desk, NewsPage
from .shop.models import Product
from .support import mirrored_tags

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser
TITLES = ["Sleeper to Vienna", "The new sleeper to Prague", "Sleeper fares compared"]


@pytest.fixture
def page(new_page, admin_user):  # noqa: F811
    return new_page(admin_user, viewport={"width": 1200, "height": 900})


@pytest.fixture
def axe(assert_accessible):  # noqa: F811
    return lambda page: assert_accessible(page, within="tag-suggest")


@pytest.fixture
def articles(transactional_db):
    for title in TITLES:
        Article.objects.create(headline=title).tags.add("night trains")
    Article.objects.create(headline="Brewing oolong").tags.add("green tea")


def chip(within, tag):
    return within.get_by_role("button", name=f"Add {tag}", exact=True)


def asking(page, **fields):
    """Waits for a request for suggestions that has these fields."""
    return page.expect_request(
        lambda sent: sent.url.endswith("/suggest/") and all(sent.post_data_json.get(k) == v for k, v in fields.items())
    )


def test_taggit_in_the_admin(page, articles, axe):
    page.goto("/admin/blog/article/add/")
    page.fill("#id_headline", "A sleeper to Rome")
    expect(chip(page, "night trains")).to_be_visible()
    axe(page)
    chip(page, "night trains").click()
    page.click("[name=_continue]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    article = Article.objects.get(headline="A sleeper to Rome")
    assert list(article.tags.names()) == mirrored_tags(article) == ["night trains"]
    with asking(page, description="Bunks", model="blog.article", object=str(article.pk)):
        page.fill("#id_body", "Bunks")


def test_each_inline_row_follows_its_own_title(page, articles):
    page.goto("/admin/blog/series/add/")
    page.fill("#id_name", "Journeys")
    for row, (headline, tag) in enumerate([("A sleeper to Rome", "night trains"), ("Brewing oolong", "green tea")]):
        page.get_by_text("Add another Article").click()
        with asking(page, title=headline):
            page.fill(f"#id_article_set-{row}-headline", headline)
        chip(page.locator(f"#article_set-{row}"), tag).click()
    page.click("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    saved = Series.objects.get().article_set.order_by("pk")
    assert [list(article.tags.names()) for article in saved] == [["night trains"], ["green tea"]]


def test_a_many_to_many_in_the_admin(page, axe):
    Product.objects.create(name="Oolong leaves").categories.create(name="Loose Tea")
    page.goto("/admin/shop/product/add/")
    page.fill("#id_name", "Loose tea: oolong")
    expect(chip(page, "Loose Tea")).to_be_visible()
    axe(page)
    chip(page, "Loose Tea").click()
    page.click("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    assert [category.name for category in Product.objects.latest("pk").categories.all()] == ["Loose Tea"]


def test_a_wagtail_page_by_its_title_and_its_unsaved_rich_text(page, home, axe):
    for title, tag in [*((title, "night trains") for title in TITLES), ("Brewing oolong", "green tea")]:
        earlier = NewsPage(title=title)
        earlier.tags.add(tag)
        home.add_child(instance=earlier)
    page.goto(f"/cms/pages/add/news/newspage/{home.pk}/")
    with asking(page, description="Bunks"):
        page.locator(".public-DraftEditor-content").press_sequentially("Bunks")
    page.fill("#id_title", "A sleeper to Rome")
    expect(chip(page, "night trains")).to_be_visible()
    axe(page)
    chip(page, "night trains").click()
    expect(page.locator(".tagit-label")).to_contain_text(["night trains"])
    # Wagtail copies the title into the slug after a delay, which a script can outrun.
    page.get_by_role("tab", name="Promote").click()
    page.fill("#id_slug", "rome")
    publish(page)
    saved = NewsPage.objects.get(title="A sleeper to Rome")
    assert list(saved.tags.names()) == mirrored_tags(saved) == ["night trains"]


def test_a_wagtail_snippet_with_a_fixed_vocabulary(page, home):
    earlier = Brief(summary="Interest rates rise")
    earlier.desks.add(Desk.objects.create(name="Money Markets"))
    earlier.save()
    page.goto("/cms/snippets/news/brief/add/")
    page.fill("#id_summary", "Interest rates fall")
    chip(page, "Money Markets").click()
    publish(page)
    assert mirrored_tags(Brief.objects.get(summary="Interest rates fall")) == ["Money Markets"]


def test_a_wagtail_stream_field_by_its_saved_and_its_unsaved_rich_text(page, home):
    brief = Brief.objects.create(summary="Rates", content=[("text", "<p>Banks <b>lend</b></p>")])
    with asking(page, description="Banks lend"):
        page.goto(f"/cms/snippets/news/brief/edit/{brief.pk}/")
    editor = page.locator(".public-DraftEditor-content")
    editor.click()
    editor.press("End")
    with asking(page, description="Banks lend less"):
        editor.press_sequentially(" less")


def publish(page):
    page.locator("footer").get_by_role("button", name="More actions").click()
    page.click("[name=action-publish]")
    expect(page.locator(".messages .success")).to_contain_text("published")
