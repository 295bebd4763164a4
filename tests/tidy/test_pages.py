import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from tagsuggest.models import Batch, Merge, Post, Skip, TagRule
from tagsuggest.services.cleanup.merging import merge
from tagsuggest.views import backlog
from tests.tidy.support import add_untagged, apply, bookmark, tags_of

PAGES = ["backlog", "backlog-preview", "review", "confirm", "duplicates", "merges", "rules"]


def at(name, *args):
    return reverse(f"tagsuggest:{name}", args=args)


def ticked(response):
    return [choice.tag for choice in response.context["choices"] if choice.is_ticked]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_needs_a_user_and_survives_an_empty_account_and_odd_numbers(signed_in, name):
    assert Client().get(at(name)).status_code == 302
    assert signed_in.get(at(name), {"page": "x", "done": "9" * 40, "previous": "²"}).status_code == 200


@pytest.mark.parametrize(("name", "section"), [("backlog", "Backlog"), ("review", "Backlog"), ("rules", "Clean up")])
def test_the_menu_marks_the_section_that_holds_a_page(signed_in, name, section):
    marked = LexborHTMLParser(signed_in.get(at(name)).text).css(".masthead [aria-current]")
    assert [link.text() for link in marked] == [section]


def test_review_accepts_skips_and_resumes(signed_in, ann, taught):
    (older,), (newer,) = add_untagged(ann, "trains"), add_untagged(ann, "tea")
    page = signed_in.get(at("review"))
    assert (page.context["post"], ticked(page), page.context["left"]) == (newer, ["tea"], 2)
    signed_in.post(at("review"), {"post": newer.pk, "tag": "tea", "shown": "tea"})
    assert (tags_of(newer), signed_in.get(at("review")).context["post"]) == (["tea"], older)
    signed_in.post(at("review"), {"post": older.pk, "tag": "trains", "shown": "trains", "skip": ""})
    assert (tags_of(older), signed_in.get(at("review")).context["post"]) == ([], None)
    signed_in.post(at("bring-back"))
    assert ticked(signed_in.get(at("review"))) == ["trains"]


def test_a_tag_turned_down_in_review_is_never_applied(signed_in, ann, taught):
    (post,) = add_untagged(ann, "tea")
    signed_in.post(at("review"), {"post": post.pk, "shown": "tea"})
    assert signed_in.get(at("review")).context["post"] is None
    signed_in.post(at("bring-back"))
    assert (apply(ann).total, tags_of(post)) == (1, [])


def test_confirming_keeps_the_ticked_removes_the_rest_and_spares_the_users_own(signed_in, ann):
    post = bookmark(ann, 1, ["mine", "good", "bad"], unconfirmed=["good", "bad"])
    assert ticked(signed_in.get(at("confirm"))) == ["good", "bad"]
    signed_in.post(at("confirm"), {"post": post.pk, "tag": "good", "shown": ["mine", "good", "bad"]})
    assert tags_of(post) == ["mine", "good"]


def test_accepting_a_tag_that_the_user_hides_keeps_it_hidden(signed_in, ann):
    bookmark(ann, 1, ["gift"], hidden=["gift"])
    post = bookmark(ann, 2, [], public=True)
    signed_in.post(at("review"), {"post": post.pk, "tag": ["gift", "books"]})
    assert tags_of(post) == [".gift", "books"]


def test_an_overlong_tag_is_refused_in_words(signed_in, ann):
    post = bookmark(ann, 1, [])
    page = signed_in.post(at("review"), {"post": post.pk, "tag": "x" * 201}, follow=True)
    assert ("The limit is 200" in page.text, tags_of(post), Skip.objects.count()) == (True, [], 0)


def test_a_preview_saves_nothing_and_says_when_it_samples(signed_in, ann, taught, monkeypatch):
    posts = add_untagged(ann, "tea", 6)
    assert "6 of 6 bookmarks would get tags" in signed_in.get(at("backlog-preview"), {"percent": 40}).text
    monkeypatch.setattr(backlog, "PREVIEW_SAMPLE", 2)
    text = signed_in.get(at("backlog-preview"), {"percent": 40}).text
    assert ("About 6 of 6" in text, "a sample of 2" in text) == (True, True)
    assert (tags_of(posts[0]), Batch.objects.count()) == ([], 0)


@pytest.mark.parametrize("percent", ["", "0", "101", "nan", "0.8"])
def test_a_bad_probability_is_refused(signed_in, ann, percent):
    add_untagged(ann, "tea")
    assert signed_in.get(at("backlog-preview"), {"percent": percent}).status_code == 400
    assert signed_in.post(at("backlog-apply"), {"percent": percent}).status_code == 400


def test_a_batch_goes_on_request_by_request_without_a_script(signed_in, ann, taught, short_steps, monkeypatch):
    monkeypatch.setattr(backlog, "SECONDS_PER_REQUEST", -1)
    posts = add_untagged(ann, "tea", 3)
    assert "2 of 3 bookmarks done" in signed_in.post(at("backlog-apply"), {"percent": 40}, follow=True).text
    address = at("batch", Batch.objects.get().pk)
    while signed_in.post(address, follow=True).context["batch"].is_unfinished:
        pass
    assert [tags_of(post) for post in posts] == [["tea?"]] * 3
    signed_in.post(address, {"undo": ""})
    signed_in.post(address)
    assert [tags_of(post) for post in posts] == [[]] * 3


def test_nobody_reaches_another_users_things(client, ann, bob, taught):
    (post,) = add_untagged(ann, "tea")
    batch, done = apply(ann), merge(ann, "trains", "rail")
    client.force_login(bob)
    for address in (at("batch", batch.pk), at("undo-merge", done.pk), at("remove-rule", done.alias_id)):
        assert client.post(address, {"undo": ""}).status_code == 404
    client.post(at("review"), {"post": post.pk, "tag": "theirs"})
    assert post.title not in client.get(at("review"), {"previous": post.pk}).text
    assert (tags_of(post), Merge.objects.count(), TagRule.objects.count()) == (["tea?"], 1, 1)


def test_merging_keeping_apart_and_their_reversals(signed_in, ann):
    posts = [bookmark(ann, number, [tag]) for number, tag in enumerate(["blog", "blog", "blogs"])]
    pair = {"tag": "blogs", "target": "blog"}
    assert signed_in.post(at("duplicates"), {**pair, "apart": ""}, follow=True).context["pairs"] == []
    assert len(signed_in.post(at("reconsider"), follow=True).context["pairs"]) == 1
    assert "on 1 bookmark." in signed_in.post(at("duplicates"), pair, follow=True).text
    again = signed_in.post(at("duplicates"), pair)
    assert (again.status_code, "None of your bookmarks" in again.text, tags_of(posts[2])) == (400, True, ["blog"])
    signed_in.post(at("undo-merge", Merge.objects.get().pk))
    assert tags_of(posts[2]) == ["blogs"]


def test_the_rules_page_lists_the_users_rules_of_every_scope_and_not_the_sites(signed_in, ann):
    site = TagRule.objects.create(spelling="spam")
    elsewhere = TagRule.objects.create(spelling="draft", owner=ann, scope="blog.article")
    page = signed_in.post(at("rules"), {"tag": "toread"}, follow=True)
    assert [rule.spelling for rule in page.context["page"]] == ["toread", "draft"]
    assert signed_in.post(at("remove-rule", site.pk)).status_code == 404
    signed_in.post(at("remove-rule", elsewhere.pk))
    assert sorted(TagRule.objects.values_list("spelling", flat=True)) == ["spam", "toread"]


def test_tags_and_titles_stay_text(signed_in, ann):
    markup = '"><img src=x>'
    for number, tag in enumerate([f"{markup}blog", f"{markup}blogs", f"{markup}old"]):
        bookmark(ann, number, [tag])
    bookmark(ann, 3, [markup], unconfirmed=[markup])
    bookmark(ann, 4, [])
    Post.objects.update(title=markup)
    assert (
        "<img src=x"
        not in signed_in.post(at("duplicates"), {"tag": f"{markup}old", "target": markup}, follow=True).text
    )
    for name in PAGES:
        text = signed_in.get(at(name), {"percent": 5}).text
        assert "<img src=x" not in text
        assert name in ("backlog", "backlog-preview") or "&lt;img src=x" in text


@pytest.mark.parametrize("name", ["backlog", "review", "confirm", "duplicates", "merges", "rules"])
def test_a_page_makes_as_many_queries_for_many_things_as_for_few(signed_in, ann, name):
    def queries_with(*words):
        for word in words:
            bookmark(ann, word, [word, f"{word}s", f"old {word}", "guess"], unconfirmed=["guess"])
            bookmark(ann, f"bare-{word}", [])
            merge(ann, f"old {word}", f"new {word}")
            apply(ann, 1)
        signed_in.get(at(name))
        with CaptureQueriesContext(connection) as captured:
            signed_in.get(at(name))
        return len(captured)

    assert queries_with("blog") == queries_with("train", "garden", "book")
