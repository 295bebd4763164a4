from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse, reverse_lazy
from selectolax.lexbor import LexborHTMLParser

from tagsuggest import save_post
from tagsuggest.models import Post
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tagsuggest.views.browsing import PAGE_SIZE

LIST = reverse_lazy("tagsuggest:list")


def texts(response, selector=".bookmark-title"):
    return [node.text().strip() for node in LexborHTMLParser(response.text).css(selector)]


def save_many(user, count):
    day = datetime(2020, 1, 1, tzinfo=UTC)
    save_drafts(
        Draft(user.pk, f"https://e.test/{n}", f"Tea {n}", tags=["tea", f"t{n}"], created=day) for n in range(count)
    )


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, ["Чай и Ärzte", "Rust 100%"]),
        ({"q": "чай ärzte"}, ["Чай и Ärzte"]),
        ({"q": "rust notebook"}, ["Rust 100%"]),
        ({"q": "%"}, ["Rust 100%"]),
        ({"q": "C++"}, ["Rust 100%"]),
        ({"q": "ä.*("}, []),
        ({"q": "a\0"}, []),
        ({"q": "two.test"}, ["Чай и Ärzte"]),
        ({"tag": "AÑO"}, ["Чай и Ärzte"]),
        ({"tag": ["ano", "c++"]}, ["Rust 100%"]),
        ({"tag": ["año", "c++"]}, []),
        ({"tag": "c"}, []),
        ({"tag": "", "page": "-1"}, ["Чай и Ärzte", "Rust 100%"]),
        ({"page": "9" * 30}, ["Чай и Ärzte", "Rust 100%"]),
    ],
)
def test_search_and_tag_filters(signed_in, ann, bob, query, found):
    save_drafts([Draft(ann.pk, "https://one.test", "Rust 100%", tags=["c++", "ano"], notes="In my notebook")])
    save_post(ann, "https://two.test", title="Чай и Ärzte", tags=["año"])
    save_post(bob, "https://two.test", title="Rust and чай", tags=["año"], public=True)
    assert texts(signed_in.get(LIST, query)) == found


def test_a_search_past_the_limit_says_so(signed_in):
    response = signed_in.get(LIST, {"q": "a " * 11})
    assert response.status_code == 400
    assert "at most 10 words" in response.text


def test_paging_keeps_the_filters_and_shows_each_bookmark_once(signed_in, ann):
    save_many(ann, PAGE_SIZE * 2)
    save_post(ann, "https://e.test/other", title="Tea, untagged", created=datetime(2001, 1, 1, tzinfo=UTC))
    first = signed_in.get(LIST, {"q": "tea", "tag": "tea"})
    second = signed_in.get(LexborHTMLParser(first.text).css_first("[rel=next]").attributes["href"])
    assert sorted(texts(first) + texts(second)) == sorted(f"Tea {n}" for n in range(PAGE_SIZE * 2))
    assert texts(second, ".pager a") == ["Newer"]
    assert f"tea {PAGE_SIZE * 2}" in texts(first, "aside .tag")


def test_what_users_wrote_stays_text(signed_in, ann):
    markup = "<img src=x onerror=alert(1)>"
    save_post(ann, " JavaScript:alert(1)//e.test", title=markup, description=markup, tags=[markup])
    pk = Post.objects.get().pk
    pages = [reverse(f"tagsuggest:{name}", args=[pk]) for name in ("detail", "edit", "delete")]
    for address in [LIST, f"{LIST}?tag={markup}&q={markup}", *pages]:
        response = signed_in.get(address)
        assert "&lt;img src=x" in response.text
        assert "<img src=x" not in response.text
        assert not LexborHTMLParser(response.text).css("[href*='script:' i]")


def test_pages_take_as_many_queries_for_many_bookmarks_as_for_few(signed_in, ann):
    def queries(count):
        save_many(ann, count)
        pk = Post.objects.earliest("pk").pk
        pages = [reverse(f"tagsuggest:{name}", args=[pk]) for name in ("detail", "edit")]
        counts = []
        for address in [LIST, f"{LIST}?tag=tea&q=tea", *pages]:
            signed_in.get(address)
            with CaptureQueriesContext(connection) as captured:
                assert signed_in.get(address).status_code == 200
            counts.append(len(captured))
        return counts

    assert queries(3) == queries(80)


def test_related_bookmarks_and_tags_leave_out_other_peoples_private_posts(signed_in, ann, bob):
    save_post(ann, "https://a.test/1", title="Brewing green tea", tags=["tea", "brewing"])
    save_post(ann, "https://b.test/2", title="Green tea from Uji", tags=["tea", "japan"])
    save_post(ann, "https://c.test/3", title="Compilers", tags=["code"])
    save_post(bob, "https://d.test/4", title="Green tea and sleep", tags=["tea", "insomnia"])
    page = signed_in.get(reverse("tagsuggest:detail", args=[Post.objects.get(url="https://a.test/1").pk]))
    assert texts(page) == ["Green tea from Uji"]
    assert sorted(signed_in.get(LIST, {"tag": "tea"}).context["related_tags"]) == ["brewing", "japan"]
    assert texts(signed_in.get(LIST, {"tag": "japan"}), ".related-tags .tag") == ["tea"]
