import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tagsuggest import save_post
from tagsuggest.models import Post
from tagsuggest.services.drafts import Draft
from tagsuggest.services.fetching import FetchFailed, Preview
from tagsuggest.services.posts import save_drafts

pytestmark = pytest.mark.browser
PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def history(visitor):
    for number, city in enumerate(["Vienna", "Paris", "Prague", "Oslo"]):
        save_post(visitor, f"https://rail.test/{number}", title=f"Night trains to {city}", tags=["Night Trains"])
    save_post(visitor, "https://tea.test/", title="Brewing green tea", tags=["green tea"])


def test_type_a_title_click_a_tag_and_find_the_bookmark(page, history):
    page.goto(reverse("tagsuggest:list"))
    page.get_by_role("main").get_by_role("link", name="Add bookmark").click()
    page.get_by_label("URL").fill("https://other.test/rome")
    page.get_by_label("Title").fill("Night trains to Rome")
    page.get_by_role("button", name="Add Night Trains", exact=True).click()
    page.get_by_role("combobox").fill("een")
    page.get_by_role("option", name="green tea").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Bookmark saved.")).to_be_visible()
    saved = Draft.of(Post.objects.get(url="https://other.test/rome"))
    assert (saved.tags, saved.public) == (["Night Trains", "green tea"], False)
    page.get_by_role("searchbox").fill("rome")
    page.keyboard.press("Enter")
    expect(page.locator(".bookmark-title")).to_have_text(["Night trains to Rome"])


def test_a_pasted_url_is_filled_in_or_found_saved(page, history, settings, monkeypatch):
    def fetch(url):
        if "down" in url:
            raise FetchFailed("No.")
        return Preview("Night trains to Rome", "From the page")

    monkeypatch.setattr("tagsuggest.api.preview.fetch_preview", fetch)
    settings.TAGSUGGEST = {"FETCH_PAGES": True}
    page.goto(reverse("tagsuggest:add"))
    page.get_by_label("Description").fill("Mine")
    page.get_by_label("URL").fill("https://other.test/rome")
    expect(page.get_by_label("Title")).to_have_value("Night trains to Rome")
    expect(page.get_by_role("button", name="Add Night Trains", exact=True)).to_be_visible()
    page.get_by_label("URL").fill("https://tea.test")
    expect(page.get_by_role("link", name="Edit that bookmark")).to_be_visible()
    page.get_by_label("URL").fill("https://down.test/")
    expect(page.get_by_text("could not be read")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Bookmark saved.")).to_be_visible()
    assert Post.objects.filter(url="https://down.test/", title="", description="Mine").exists()


def test_the_bookmarklet_passes_the_url_title_and_selection(new_page, visitor):
    page = new_page(visitor, bypass_csp=True)  # A browser exempts its user's bookmarks, but this clicks a link.
    page.goto(reverse("tagsuggest:bookmarklet") + "?a=1&b=%25#c")
    page.evaluate("""() => {
        document.title = "100% tea & 茶";
        document.querySelector("h1").textContent = "茶".repeat(5000);
        getSelection().selectAllChildren(document.querySelector("h1"));
    }""")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Save bookmark").evaluate("link => link.click()")
    form = opened.value
    expect(form.get_by_label("URL")).to_have_value(page.url)
    expect(form.get_by_label("Title")).to_have_value("100% tea & 茶")
    assert form.get_by_label("Description").input_value().startswith("茶" * 300)
    assert len(form.url) <= 4000


@pytest.mark.parametrize("device", [{}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark-phone"])
def test_every_page_is_accessible_and_fits(new_page, visitor, history, assert_accessible, device):
    long = "x" * 150
    tags = {"tags": [".gift", "applied", long, "Night Trains"], "hidden": [".gift"], "unconfirmed": ["applied"]}
    (pk,) = save_drafts([Draft(visitor.pk, f"https://rail.test/{long}", long, long, notes=long, **tags)]).values()
    page = new_page(visitor, **device)

    def check():
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url

    for name, arguments, query in [
        ("list", [], "?tag=night trains"),
        ("list", [], "?q=nothing"),
        ("bookmarklet", [], ""),
        ("detail", [pk], ""),
        ("delete", [pk], ""),
        ("add", [], f"?url=https://rail.test/{long}&title={long}"),
    ]:
        page.goto(reverse(f"tagsuggest:{name}", args=arguments) + query)
        check()
    page.get_by_label("URL").fill("https://tea.test/")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Merge the two")).to_be_visible()
    check()
    page.goto(reverse("tagsuggest:add") + "?title=Night trains to Rome")
    expect(page.locator(".tagsuggest-pick").first).to_be_visible()
    check()


def test_an_empty_list_leads_to_the_import(page):
    page.goto(reverse("tagsuggest:list"))
    page.get_by_role("link", name="Import bookmarks").click()
    expect(page.get_by_label("Export file")).to_be_visible()


def test_a_hidden_tag_is_shown_again_from_the_form(page, visitor, assert_accessible):
    tags = ["books", ".net", ".gift"]
    [pk] = save_drafts([Draft(visitor.pk, "https://e.test/", "A manual", tags=tags, hidden=tags[1:])]).values()
    page.goto(reverse("tagsuggest:edit", args=[pk]))
    page.get_by_label("Stop hiding .net").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Bookmark saved.")).to_be_visible()
    assert Draft.of(Post.objects.get()).hidden == [".gift"]


def test_a_double_click_sends_the_form_once(page):
    page.goto(reverse("tagsuggest:add"))
    page.get_by_label("URL").fill("https://tea.test/")
    # A 204 leaves the page standing, as it stands while a slow answer is on its way.
    page.route("**/add/", lambda route: route.fulfill(status=204))
    page.evaluate("window.sent = []; addEventListener('submit', (event) => sent.push(!event.defaultPrevented))")
    page.get_by_role("button", name="Save").dblclick(delay=50)
    assert page.evaluate("sent") == [True, False]


def test_the_form_warns_when_the_session_has_ended(page, history):
    page.goto(reverse("tagsuggest:add"))
    page.get_by_label("Title").fill("Night trains to Rome")
    expect(page.get_by_role("button", name="Add Night Trains", exact=True)).to_be_visible()
    page.context.clear_cookies(name="sessionid")
    page.get_by_label("Title").fill("Night trains to Naples")
    expect(page.get_by_text("You seem to be signed out.")).to_be_visible()
