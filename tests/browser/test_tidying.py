import pytest
from django.urls import reverse

from tagsuggest.models import Batch, PostTag
from tagsuggest.services import rules
from tagsuggest.services.backlog import batches
from tagsuggest.services.cleanup.merging import merge
from tagsuggest.views import backlog
from tests.tidy.support import HABITS, add_untagged, apply, bookmark, tags_of, teach

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, key, *, then):
    page.keyboard.press(key)
    expect(page.get_by_text(then)).to_be_visible()
    page.wait_for_load_state()


def test_one_key_accepts_skips_or_unticks(page, visitor):
    teach(visitor)
    (edited,), (unticked,), (skipped, accepted) = (
        add_untagged(visitor, topic, count) for topic, count in (("python", 1), ("trains", 1), ("tea", 2))
    )
    page.goto(reverse("tagsuggest:review"))
    page.keyboard.press("Control+a")
    first = int(page.locator("[name=post]").input_value())
    accepted, skipped = (accepted, skipped) if first == accepted.pk else (skipped, accepted)
    press(page, "a", then="1 done, 3 to go")
    press(page, "s", then="2 done, 2 to go")
    page.keyboard.press("1")
    expect(page.get_by_role("checkbox", name="trains")).not_to_be_checked()
    press(page, "Enter", then="3 done, 1 to go")
    assert [tags_of(post) for post in (accepted, skipped, unticked)] == [["tea"], [], []]
    # The key where a Latin layout has E.
    page.locator("body").dispatch_event("keydown", {"key": "у", "code": "KeyE"})
    expect(page.get_by_label("URL")).to_have_value(edited.url)


def test_a_batch_is_previewed_stopped_resumed_and_undone(page, visitor, monkeypatch, assert_accessible):
    monkeypatch.setattr(batches, "STEP", 2)
    monkeypatch.setattr(backlog, "SECONDS_PER_REQUEST", -1)
    teach(visitor)
    add_untagged(visitor, "tea", 7)
    page.goto(reverse("tagsuggest:backlog"))
    page.get_by_label("Least probability").fill("40")
    button(page, "Preview").click()
    expect(page.get_by_role("heading", name="7 of 7 bookmarks would get tags")).to_be_visible()

    page.route(
        "**/backlog/*/", lambda route: route.abort() if route.request.resource_type == "fetch" else route.fallback()
    )
    button(page, "Apply tags from 40% up").click()
    expect(page.get_by_text("2 of 7 bookmarks done")).to_be_visible()
    page.wait_for_load_state("networkidle")
    assert_accessible(page)
    page.unroute_all()
    button(page, "Continue").click()
    expect(page.get_by_role("heading", name="Batch: Applied")).to_be_visible()
    expect(page.locator(".tag.marked")).to_have_count(7)

    button(page, "Undo batch").click()
    expect(page.get_by_role("heading", name="Batch: Undone")).to_be_visible()
    assert (PostTag.objects.filter(chosen=False).count(), Batch.objects.count()) == (0, 1)


def test_duplicates_are_merged_and_put_back(page, visitor):
    posts = [bookmark(visitor, number, [tag]) for number, tag in enumerate(["blog", "blog", "Blogging"])]
    page.goto(reverse("tagsuggest:duplicates"))
    button(page, "Keep “blog”").click()
    expect(page.get_by_role("heading", name="No likely duplicates")).to_be_visible()
    assert tags_of(posts[2]) == ["blog"]
    button(page, "Undo").click()
    expect(button(page, "Keep “Blogging”")).to_be_visible()
    assert tags_of(posts[2]) == ["Blogging"]


def test_a_tag_blocked_from_its_chip_is_allowed_again_on_the_rules_page(page, visitor):
    teach(visitor)
    form = f"{reverse('tagsuggest:add')}?title={HABITS['tea']}"
    page.goto(form)
    button(page, "Add tea").press("Delete")
    expect(button(page, "Add tea")).to_have_count(0)
    page.goto(reverse("tagsuggest:rules"))
    button(page, "Suggest again").click()
    expect(page.get_by_role("heading", name="You have not blocked any tag")).to_be_visible()
    page.goto(form)
    expect(button(page, "Add tea")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 340)])
def test_every_page_is_accessible_and_fits(new_page, visitor, assert_accessible, scheme, width):
    teach(visitor)
    add_untagged(visitor, "tea")
    batch = apply(visitor)
    (post,) = add_untagged(visitor, "trains")
    bookmark(visitor, 1, ["train", "x" * 200, "x" * 199 + "s", "old"])
    merge(visitor, "old", "y" * 200)
    rules.block(visitor, "toread")
    page = new_page(visitor, color_scheme=scheme, viewport={"width": width, "height": 800})
    names = ["backlog", "backlog-preview", "review", "confirm", "duplicates", "merges", "rules"]
    for address in [*(reverse(f"tagsuggest:{name}") for name in names), reverse("tagsuggest:batch", args=[batch.pk])]:
        page.goto(f"{address}?previous={post.pk}&percent=40")
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
