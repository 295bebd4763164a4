"""A tag that its owner hides must not be given away by picking it from their suggestions."""

import pytest

import tagsuggest
from tagsuggest.models import Post
from tagsuggest.services.backlog import review
from tagsuggest.services.bookmarks import save_edit
from tagsuggest.services.cleanup.merging import merge
from tagsuggest.services.drafts import Draft
from tests.tidy.support import bookmark, tags_of


def saved(user, tags, **options):
    tagsuggest.save_post(user, "id:new", tags=tags, public=True, **options)
    return tags_of(Post.objects.get(owner=user, url="id:new"))


def test_a_tag_hidden_elsewhere_is_saved_hidden(ann, bob):
    bookmark(ann, 1, ["gift"], hidden=["gift"])
    assert saved(ann, ["Gift", "books"]) == [".Gift", "books"]
    assert tagsuggest.complete(bob, "gi") == []


def test_it_is_no_secret_of_other_people_or_in_other_scopes(ann, bob):
    bookmark(ann, 1, ["gift"], hidden=["gift"])
    assert (saved(bob, ["gift"]), saved(ann, ["gift"], scope="team")) == (["gift"], ["gift"])


@pytest.mark.parametrize(
    ("elsewhere", "expected"),
    [
        ({"public": True}, "python"),
        ({"public": False}, ".python"),
        ({"public": True, "unconfirmed": ["python"]}, ".python"),
    ],
)
def test_a_tag_that_others_already_see_its_owner_use_is_no_secret(ann, elsewhere, expected):
    bookmark(ann, 1, ["python"], **elsewhere)
    bookmark(ann, 2, ["python"], hidden=["python"])
    assert saved(ann, ["python"]) == [expected]


def test_saving_again_neither_hides_nor_shows_a_tag_that_the_post_had(ann):
    post = bookmark(ann, 1, ["gift", "tea"], hidden=["gift"])
    bookmark(ann, 2, ["gift", "tea"], hidden=["tea"], public=True)
    tagsuggest.save_post(ann, post.url, tags=["gift", "tea"])
    assert tags_of(post) == [".gift", "tea"]


@pytest.mark.parametrize(
    "confirm",
    [
        lambda post: tagsuggest.save_post(post.owner, post.url, tags=["biopsy"], public=True),
        lambda post: save_edit(post, Draft(post.owner_id, post.url, tags=["biopsy"], public=True)),
        lambda post: review.accept(post, ["biopsy"], shown=["biopsy"]),
        lambda post: merge(post.owner, "health", "biopsy"),
    ],
)
def test_confirming_a_guess_that_has_become_a_secret_hides_it(ann, confirm):
    post = bookmark(ann, 1, ["biopsy", "health"], unconfirmed=["biopsy"], public=True)
    bookmark(ann, 2, ["biopsy"], hidden=["biopsy"])
    confirm(post)
    assert tags_of(post)[0] == ".biopsy"
