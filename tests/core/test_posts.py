import random
import string
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.translation import gettext_lazy

import tagsuggest
from tagsuggest import limits
from tagsuggest.models import Post, PostTag
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts

URL = "https://e.test/a"


def stored_tags():
    return list(PostTag.objects.values_list("spelling", flat=True))


def test_saving_again_replaces_the_post_and_keeps_its_date(ann):
    created = datetime(2020, 5, 1, tzinfo=UTC)
    tagsuggest.save_post(ann, URL, title="Old", tags=["a", "b"], created=created)
    tagsuggest.save_post(ann, f"{URL}/", title="New", tags=["c", " C ", "", "a"])
    post = Post.objects.get()
    assert (post.title, post.created, post.public, stored_tags()) == ("New", created, False, ["c", "a"])


def test_saving_again_neither_loses_notes_nor_shows_a_hidden_tag(ann, bob):
    save_drafts([Draft(ann.pk, URL, tags=["gift", "books"], hidden=["gift"], notes="For May", public=True)])
    tagsuggest.save_post(ann, URL, tags=["Gift", "books"], public=True)
    assert Post.objects.get().notes == "For May"
    assert [found.tag for found in tagsuggest.suggest(bob, url=URL, min_score=0)] == ["books"]
    assert {found.tag for found in tagsuggest.suggest(ann, url=URL, min_score=0)} == {"Gift", "books"}


def test_a_lazily_translated_text_is_text(ann):
    tagsuggest.save_post(ann, URL, title=gettext_lazy("Tea"), tags=[gettext_lazy("tea")])
    assert (Post.objects.get().title, stored_tags()) == ("Tea", ["tea"])


def test_delete_touches_only_that_users_post_in_that_scope(ann, bob):
    for user, scope in ((ann, "default"), (bob, "default"), (ann, "work")):
        tagsuggest.save_post(user, URL, scope=scope)
    assert tagsuggest.delete_post(ann, URL)
    assert not tagsuggest.delete_post(ann, URL)
    assert set(Post.objects.values_list("owner", "scope")) == {(bob.pk, "default"), (ann.pk, "work")}


def test_awkward_text_is_saved(ann):
    url = "https://e.test/" + "".join(random.Random(1).choices(string.ascii_letters + "%?&#", k=6000))
    long_text = "word " * 200_000
    tagsuggest.save_post(ann, url, title="a\0b\ud800", description=long_text, tags=["x\0"])
    post = Post.objects.get()
    assert (post.url, post.title, post.description) == (url, "a\ufffdb\ufffd", long_text)
    assert tagsuggest.suggest(ann, url=url, title="a\0b\ud800", description=long_text)[0].tag == "x\ufffd"


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"url": "https://e.test/" + "a" * limits.URL_LENGTH}, "url"),
        ({"url": " "}, "url"),
        ({"tags": "tea"}, "tags"),
        ({"tags": [1]}, "tags"),
        ({"tags": ["t" * (limits.TAG_LENGTH + 1)]}, "tags"),
        ({"tags": [str(number) for number in range(limits.TAGS_PER_POST + 1)]}, "tags"),
        ({"title": 5}, "title"),
        ({"public": "no"}, "public"),
        ({"created": "2020-01-01"}, "created"),
        ({"scope": ""}, "scope"),
        ({"user": AnonymousUser()}, "user"),
        ({"user": "ann"}, "user"),
    ],
)
def test_bad_input_names_the_field_and_changes_nothing(ann, arguments, field):
    tagsuggest.save_post(ann, URL, tags=["kept"])
    with pytest.raises(tagsuggest.InvalidInput) as raised:
        tagsuggest.save_post(**{"user": ann, "url": URL, **arguments})
    assert raised.value.field == field
    assert stored_tags() == ["kept"]


def test_the_queries_of_a_save_do_not_grow_with_its_tags(ann):
    counts = []
    for size in (1, 50):
        with CaptureQueriesContext(connection) as queries:
            tagsuggest.save_post(ann, f"id:{size}", tags=[f"tag{number}" for number in range(size)])
        counts.append(len(queries))
    assert counts[0] == counts[1]
