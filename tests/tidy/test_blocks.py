import pytest
from django.test import Client
from django.urls import reverse

import tagsuggest
from tagsuggest import limits
from tagsuggest.models import TagRule
from tagsuggest.services import rules
from tests.tidy.support import HABITS, bookmark, tags_of, teach


def send(client, method="post", **body):
    return getattr(client, method)(reverse("tagsuggest-api:block"), body, content_type="application/json")


def is_offered(user):
    return "tea" in [found.tag for found in tagsuggest.suggest(user, title=HABITS["tea"], min_score=0)]


def test_a_block_holds_for_one_user_until_reversed_and_typing_still_works(signed_in, ann, bob):
    teach(ann, public=True)
    assert [send(signed_in, tag=tag).status_code for tag in ("TEA", "tea")] == [204, 204]
    assert (is_offered(ann), is_offered(bob), TagRule.objects.count()) == (False, True, 1)
    assert tags_of(bookmark(ann, 1, ["tea"])) == ["tea"]
    assert send(signed_in, "delete", tag="Tea").status_code == 204
    assert is_offered(ann)


def test_reversing_touches_no_other_rule(signed_in, ann, bob):
    TagRule.objects.create(spelling="año")
    TagRule.objects.create(spelling="año", owner=bob)
    TagRule.objects.create(spelling="año", owner=ann, scope="work")
    TagRule.objects.create(spelling="año", owner=ann, replacement="year")
    send(signed_in, tag="ano")
    send(signed_in, tag="año")
    assert signed_in.delete(reverse("tagsuggest-api:block") + "?tag=a%C3%B1o").status_code == 204
    assert sorted(TagRule.objects.values_list("spelling", flat=True)) == ["ano", *["año"] * 4]


@pytest.mark.parametrize("tag", [None, "", " ", 5, ["tea"], "x" * 201])
def test_a_bad_tag_is_named(signed_in, tag):
    response = send(signed_in, tag=tag)
    assert (response.status_code, response.json()["field"], TagRule.objects.count()) == (400, "tag", 0)


def test_it_needs_a_user_who_may_use_the_scope(signed_in):
    assert send(Client(), tag="tea").status_code in (401, 403)
    assert send(signed_in, tag="tea", scope="closed").status_code == 403
    assert TagRule.objects.count() == 0


def test_blocks_have_a_limit(signed_in, monkeypatch):
    monkeypatch.setattr(limits, "BLOCKED_TAGS", 1)
    assert [send(signed_in, tag=tag).status_code for tag in "aab"] == [204, 204, 400]


def test_a_block_holds_for_a_user_whose_key_is_given_as_a_string(ann, taught):
    rules.block(ann, "tea")
    found = tagsuggest.suggest(type(ann)(pk=str(ann.pk)), title="Brewing green tea", min_score=0)
    assert found and "tea" not in [one.tag for one in found]
