import json
import random
import time

import pytest
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.test.testcases import LiveServerThread
from playwright.sync_api import expect
from taggit.utils import parse_tags

from tagsuggest import tag_syntax
from tests.browser import widget_site

pytestmark = [pytest.mark.browser, pytest.mark.urls("tests.browser.widget_site")]


@pytest.fixture(scope="module")
def origin():
    """Not `live_server`: these forms need no database to be emptied after each test."""
    server = LiveServerThread("localhost", StaticFilesHandler)
    server.daemon = True
    server.start()
    server.is_ready.wait()
    yield f"http://localhost:{server.port}"
    server.terminate()


@pytest.fixture
def page(new_context, origin, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    widget_site.calls.clear()
    return new_context(base_url=origin).new_page()


def chips(page):
    return page.locator(".tagsuggest-pick bdi")


def chosen(page):
    return page.locator(".tagsuggest-token bdi")


def chip(page, tag):
    return page.get_by_role("button", name=f"Add {tag}", exact=True)


def entry(page):
    return page.get_by_role("combobox", name="Tags")


def save(page):
    page.get_by_role("button", name="Save").click()
    return json.loads(page.locator("pre").inner_text())["saved"]


def paste(page, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    entry(page).focus()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+V")


def last_call(name, matching=lambda body: True):
    for _ in range(500):
        if found := [body for _, endpoint, body in widget_site.calls if endpoint == name and matching(body)]:
            return found[-1]
        time.sleep(0.03)
    raise AssertionError(f"No such call of {name} among {widget_site.calls}")


def test_a_chip_is_written_in_the_fields_own_syntax(page):
    for address, tag, held, saved in [
        ("/taggit/?title=night trains", "night trains", '"night trains"', ["night trains"]),
        ("/taggit/?title=c&tags=a b", "c", "a, b, c", ["a", "b", "c"]),
        ("/commas/?title=night trains&tags=a b", "night trains", "a b, night trains", "a b, night trains"),
        ("/spaces/?title=c&tags=a b", "c", "a b c", "a b c"),
        ('/quoted/?title=5", disk&tags=a', '5", disk', 'a, "5"", disk"', ["a", '5", disk']),
        ("/select/?title=tea", "Tea", "1", ["1"]),
    ]:
        page.goto(address)
        chip(page, tag).click()
        assert page.locator("#id_tags").evaluate("field => field.value") == held
        assert save(page) == saved


def test_a_tag_that_the_field_cannot_hold_is_not_offered_and_not_silently_dropped(page):
    for kind, unfit in [("taggit", 'a"b'), ("commas", "a,b"), ("spaces", "a b"), ("select", "coffee")]:
        page.goto(f"/{kind}/?title={unfit};Tea")
        expect(chips(page)).to_have_text(["Tea"])
    entry(page).fill("coffee,")
    expect(page.get_by_role("alert")).to_have_text("This field cannot take “coffee”.")
    expect(entry(page)).to_have_value("coffee")
    assert not entry(page).evaluate("box => box.form.checkValidity()")
    entry(page).fill("unu")
    page.get_by_role("option", name="unused").click()
    assert save(page) == ["3"]


@pytest.mark.parametrize("kind", ["taggit", "quoted"])
def test_the_browser_and_the_server_read_a_field_alike(page, kind):
    generator = random.Random(1)
    scraps = ["".join(generator.choices('ab ,"', k=generator.randint(1, 9))) for _ in range(300)]
    if kind == "quoted":
        scraps = [tag_syntax.write_csv([scrap.strip(), "z"]) for scrap in scraps]
    page.goto(f"/{kind}/")
    entry(page).wait_for()
    read = page.locator("tag-suggest").evaluate(
        "(widget, texts) => texts.map((text) => ((widget.control.value = text), widget.editor.chosen()))", scraps
    )
    parse = parse_tags if kind == "taggit" else tag_syntax.read_csv
    assert [set(tags) for tags in read] == [set(parse(scrap)) for scrap in scraps]


def test_pasting_and_commas_end_tags(page):
    page.goto("/taggit/")
    paste(page, "tea, green tea,,")
    expect(chosen(page)).to_have_text(["tea", "green tea"])
    paste(page, "TEA\noolong")
    entry(page).press_sequentially('"a, b",')
    page.keyboard.insert_text("抹茶，")
    expect(chosen(page)).to_have_text(["tea", "green tea", "oolong", "a, b", "抹茶"])


def test_a_comma_goes_by_its_character_not_its_key(page):
    page.goto("/taggit/")
    entry(page).fill("хле")
    keyboard = page.context.new_cdp_session(page)
    for text, code, number in [("б", "Comma", 188), (",", "Slash", 191)]:
        key = {"type": "keyDown", "key": text, "text": text, "code": code, "windowsVirtualKeyCode": number}
        keyboard.send("Input.dispatchKeyEvent", key)
    expect(chosen(page)).to_have_text(["хлеб"])


def test_enter_while_composing_neither_adds_nor_submits(page):
    page.goto("/taggit/")
    entry(page).focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "りょうり", "selectionStart": 4, "selectionEnd": 4})
    page.keyboard.press("Enter")
    keyboard.send("Input.insertText", {"text": "料理"})
    expect(entry(page)).to_have_value("料理")
    expect(chosen(page)).to_have_count(0)
    assert save(page) == ["料理"]  # Typed text counts even if nothing ended it.


def test_suggestions_follow_scripts_and_a_late_answer_is_ignored(page):
    widget_site.release_slow_answer.clear()
    page.goto("/taggit/?title=slow")
    last_call("suggest")
    page.evaluate("id_title.value = 'quick;other'")
    expect(chips(page)).to_have_text(["quick", "other"])
    with page.expect_event("requestfinished"):
        widget_site.release_slow_answer.set()
    page.wait_for_timeout(100)
    assert chips(page).all_inner_texts() == ["quick", "other"]
    page.evaluate("id_tags.value = 'quick'")
    expect(chosen(page)).to_have_text(["quick"])
    expect(chips(page)).to_have_text(["other"])


def test_by_keyboard_alone(page, assert_accessible):
    page.goto("/required/?title=one;two;fresh")
    expect(chips(page)).to_have_count(3)
    page.get_by_role("button", name="Save").click()
    expect(entry(page)).to_be_focused()  # The browser's "fill in this field" points at the visible box.
    page.keyboard.type("rain")
    expect(page.get_by_role("option").locator("bdi")).to_have_text(["night trains", "trains"])
    page.keyboard.press("ArrowDown")
    expect(entry(page)).to_have_attribute("aria-activedescendant", page.get_by_role("option").first.get_attribute("id"))
    assert_accessible(page)
    for key in ["Enter", "x", "Enter", "y", "Enter", "Backspace", "ArrowLeft", "Delete", "Tab", "ArrowRight"]:
        page.keyboard.press(key)
    expect(chosen(page)).to_have_text(["night trains"])
    expect(page.locator(".tagsuggest-reason")).to_contain_text("Because of two")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Add fresh, a new tag")).to_be_focused()
    expect(page.get_by_role("status")).to_have_text("Added two")
    entry(page).press("Enter")
    assert json.loads(page.locator("pre").inner_text())["saved"] == ["night trains", "two"]
    assert last_call("picks") == {"scope": "blog", "shown": 3, "picked": 1}


def test_never_suggest_and_undo(page):
    page.goto("/taggit/?title=one;two")
    chip(page, "two").hover()
    expect(page.locator(".tagsuggest-reason")).to_have_text("Because of two")
    page.get_by_role("button", name="Never suggest one").click()
    expect(chips(page)).to_have_text(["two"])
    page.get_by_role("button", name="Undo").click()
    expect(chips(page)).to_have_text(["one", "two"])
    chip(page, "two").press("Delete")
    expect(chips(page)).to_have_text(["one"])
    expect(chip(page, "one")).to_be_focused()
    assert last_call("block") == {"scope": "blog", "tag": "two"}


def test_an_untrained_method_falls_back_and_a_failure_leaves_the_form_working(page):
    page.goto("/untrained/?title=one")
    expect(chips(page)).to_have_text(["one"])
    page.get_by_label("Title").fill("broken")
    expect(chips(page)).to_have_count(0)
    entry(page).fill("tea,")
    assert save(page) == ["tea"]


def test_tags_are_text(page):
    markup = "<img src=x onerror=alert(1)> $&"
    page.goto("/quoted/")
    page.get_by_label("Title").fill(markup)
    chip(page, markup).click()
    expect(chosen(page)).to_have_text([markup])
    expect(page.locator("img")).to_have_count(0)


def test_several_widgets_copied_inserted_or_morphed(page, assert_accessible):
    page.goto("/taggit/?prefix=row-0&prefix=row-__prefix__")
    page.locator("[name=row-0-title]").fill("first")
    expect(entry(page)).to_have_count(1)
    page.locator("form").evaluate("""form => {
        form.innerHTML = form.innerHTML.replaceAll("__prefix__", "1") + '<input type=hidden name=row-1-id value=7>'
    }""")
    page.locator("[name=row-0-title]").fill("first")
    page.locator("[name=row-1-title]").fill("second")
    expect(chips(page)).to_have_text(["first", "second"])
    chip(page, "second").click()
    assert [page.locator(f"[name=row-{row}-tags]").input_value() for row in (0, 1)] == ["", "second"]
    assert last_call("suggest", lambda body: body["title"] == "second")["object"] == "7"
    page.locator(".tagsuggest").last.evaluate("drawn => drawn.remove()")
    expect(chosen(page)).to_have_text(["second"])
    expect(entry(page)).to_have_count(2)
    assert_accessible(page)


def test_rich_text_and_stream_blocks_are_read_as_plain_text(page):
    page.goto("/taggit/?description=<p>From an <b>editor</b></p>")
    draftail = json.dumps({"blocks": [{"text": "Rich"}, {"text": "text"}]})
    page.locator("form").evaluate(
        "(form, markup) => form.insertAdjacentHTML('beforeend', markup)",
        f"""<input type="hidden" name="description-0-type" value="paragraph">
        <input type="hidden" name="description-0-value" value='{draftail}'>
        <input type="hidden" name="description-1-deleted" value="1"><input name="description-1-value" value="gone">""",
    )
    sent = last_call("suggest", lambda body: "Rich" in body["description"])
    assert sent["description"].split() == ["From", "an", "editor", "Rich", "text"]


def test_each_menu_opens_under_its_box_even_in_a_row_that_clips(page):
    page.goto("/taggit/?prefix=a&prefix=b")
    page.locator("p:has(tag-suggest)").evaluate_all("rows => rows.forEach((row) => (row.style.overflow = 'clip'))")
    entry(page).first.fill("t")
    last = page.get_by_role("option", name="tea").bounding_box()
    box = entry(page).first.bounding_box()
    assert 0 < last["y"] - box["y"] < 5 * last["height"]
    page.mouse.click(last["x"] + 5, last["y"] + last["height"] - 2)
    expect(chosen(page)).to_have_text(["tea"])


def test_the_field_changes_only_by_whole_tags(page):
    page.goto("/taggit/")
    page.evaluate("seen = []; document.addEventListener('change', (event) => seen.push(event.target.value))")
    entry(page).press_sequentially("mocha,lat")
    assert page.evaluate("seen") == ["mocha"]
    entry(page).press_sequentially("te")
    entry(page).blur()
    assert page.evaluate("seen") == ["mocha", "mocha, latte"]


def test_css_variables_set_the_look(page):
    page.goto("/taggit/?title=one")
    page.evaluate("document.body.style.setProperty('--tagsuggest-accent', 'rgb(200, 0, 100)')")
    expect(page.locator(".tagsuggest-chip")).to_have_css("border-top-color", "rgb(200, 0, 100)")


def test_without_javascript_it_is_a_text_field(page, new_context, origin):
    page = new_context(base_url=origin, java_script_enabled=False).new_page()
    page.goto("/quoted/")
    page.get_by_label("Tags").fill("tea, green tea,,")
    assert save(page) == ["tea", "green tea"]


@pytest.mark.parametrize(("typed", "kept"), [("ai", ["ai"]), ("Nig", []), ("tra", []), ("night t", [])])
def test_a_picked_chip_replaces_typed_text_only_if_a_word_of_it_begins_so(page, typed, kept):
    page.goto("/quoted/?title=night trains")
    entry(page).fill(typed)
    chip(page, "night trains").dispatch_event("click")  # the menu of completions may lie over it
    assert save(page) == [*kept, "night trains"]
