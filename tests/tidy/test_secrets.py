"""No way of tagging gives away a tag that its owner hides."""

import io

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

import tagsuggest
from tagsuggest.engine.keys import tag_id
from tagsuggest.models import Post, PostTag
from tagsuggest.services import importing
from tagsuggest.services.cleanup.merging import merge, undo
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import locked, save_drafts
from tagsuggest.services.retagging import Edit, write
from tagsuggest.services.secrecy import Secrets
from tests.tidy.support import bookmark, tags_of


def load(user, text, **options):
    importing.import_file(io.BytesIO(text.encode()), user=user, **options)


def patch(user, post, **changes):
    client = APIClient()
    client.force_authenticate(user)
    assert client.patch(f"/api/posts/{post.pk}/", changes, format="json").status_code == 200


def seen_by(user):
    return [found.tag for found in tagsuggest.complete(user, "gif")]


WAYS = {
    "save_post": lambda user, post: tagsuggest.save_post(user, post.url, tags=["gift"], public=True),
    "REST": lambda user, post: patch(user, post, tags=["gift"], public=True),
    "REST, echoing hidden_tags": lambda user, post: patch(user, post, tags=["gift"], hidden_tags=[], public=True),
    "a shared import": lambda user, post: load(user, f"url,tags\n{post.url},gift", public=True),
    "an import marked public": lambda user, post: load(user, f"url,tags,private\n{post.url},gift,no"),
    "a review": lambda user, post: write([Edit(*locked([post.pk]), add=["gift"])]),
}


@pytest.mark.parametrize("guessed", [[], ["gift"]], ids=["added", "confirmed"])
@pytest.mark.parametrize("way", WAYS)
def test_a_secret_tag_arrives_hidden(ann, bob, way, guessed):
    post = bookmark(ann, 1, guessed, unconfirmed=guessed, public=True)
    bookmark(ann, 2, ["gift"], hidden=["gift"])
    WAYS[way](ann, post)
    assert (tags_of(post), seen_by(bob)) == ([".gift"], [])


@pytest.mark.parametrize("way", WAYS)
def test_another_persons_secret_is_not_hidden(ann, bob, way):
    post = bookmark(ann, 1, [], public=True)
    bookmark(bob, 2, ["gift"], hidden=["gift"])
    WAYS[way](ann, post)
    assert tags_of(post) == ["gift"]


@pytest.mark.parametrize(
    ("stored", "changes"),
    [({"unconfirmed": ["gift"], "public": True}, {"unconfirmed_tags": []}), ({}, {"public": True})],
)
def test_a_change_to_another_field_does_not_bring_one_out(ann, bob, stored, changes):
    post = bookmark(ann, 1, ["gift"], **stored)
    bookmark(ann, 2, ["gift"], hidden=["gift"])
    patch(ann, post, **changes)
    assert (tags_of(post), seen_by(bob)) == ([".gift"], [])
    patch(ann, post, hidden_tags=[])
    assert seen_by(bob) == ["gift"]


def test_undoing_a_merge_does_not_bring_back_a_tag_that_has_become_secret(ann, bob):
    post = bookmark(ann, 1, ["gift"], public=True)
    bookmark(ann, 2, ["present"], hidden=["present"])
    done = merge(ann, "gift", "present")
    bookmark(ann, 3, ["gift"], hidden=["gift"])
    undo(ann, done)
    assert (tags_of(post), seen_by(bob)) == ([".gift"], [])


@pytest.mark.parametrize("target", ["shopping", "present"])
def test_undoing_a_merge_does_not_show_a_secret_tag_on_a_post_shared_since(ann, bob, target):
    post = bookmark(ann, 1, ["gift", "shopping"])
    bookmark(ann, 2, ["gift", "present"], hidden=["gift", "present"])
    done = merge(ann, "gift", target)
    patch(ann, post, public=True)
    undo(ann, done)
    assert (tags_of(post)[0], seen_by(bob)) == (".gift", [])


def test_a_hosts_object_keeps_its_tags_as_the_host_has_them(ann):
    bookmark(ann, 1, ["gift"], hidden=["gift"])
    assert tags_of(bookmark(ann, 2, ["gift"], hidden=[], object_id="blog.note:1")) == ["gift"]


def test_the_secrets_of_many_owners_are_found_together(make_user, django_assert_max_num_queries):
    owners = [make_user(f"user{number}").pk for number in range(30)]
    save_drafts(Draft(owner, "id:1", tags=["gift"], hidden=["gift"]) for owner in owners[10:])
    save_drafts(Draft(owner, "id:2", tags=["gift"], public=True) for owner in owners[20:])
    PostTag.objects.filter(post__url="id:2").update(hidden=False)
    with django_assert_max_num_queries(3):
        found = Secrets().in_each([(owner, "default", [tag_id("gift")]) for owner in owners])
    assert list(map(len, found)) == [0] * 10 + [1] * 10 + [0] * 10


def test_an_export_is_restored_as_it_was_in_however_many_steps(ann, bob, monkeypatch):
    shown = bookmark(ann, 2, ["gift"], public=True)
    hidden = bookmark(ann, 1, ["gift"], hidden=["gift"], public=True)
    export = io.StringIO()
    call_command("tagsuggest_export", stdout=export, verbosity=0)
    monkeypatch.setattr(importing, "BATCH", 1)
    load(bob, "\n".join(sorted(export.getvalue().splitlines())), public=True)
    restored = [tags_of(Post.objects.get(owner=bob, url=post.url)) for post in (hidden, shown)]
    assert restored == [[".gift"], ["gift"]]
