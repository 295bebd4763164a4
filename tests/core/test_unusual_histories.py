"""Histories that a replay in time order never meets."""

from datetime import timedelta

import pytest
from django.utils import timezone

import tagsuggest
from tagsuggest.engine.keys import bookmark_source
from tagsuggest.models import UNDATED
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tests.tidy.support import HABITS, teach


def scores(user, **asked):
    return {found.tag: found.score for found in tagsuggest.suggest(user, min_score=0, limit=20, **asked)}


@pytest.mark.parametrize(("days_old", "is_likely"), [(0, True), (30, False), (None, False)])
def test_todays_tags_are_likely_on_an_edited_post_only_if_it_is_todays(ann, days_old, is_likely):
    teach(ann)
    for number in range(8):
        tagsuggest.save_post(ann, f"https://hotel{number}.test/", title="Hotels in Lisbon", tags=["holiday"])
    tagsuggest.save_post(ann, "id:1", created=UNDATED if days_old is None else timezone.now() - timedelta(days_old))
    found = scores(ann, title="Repairing a bicycle chain", editing=bookmark_source("default", ann.pk, "id:1"))
    assert (found.get("holiday", 0) > 0.5) is is_likely


def test_editing_tells_nothing_of_anothers_private_post(ann, bob):
    for number in range(8):
        tagsuggest.save_post(bob, f"id:{number}", title="Hotels in Lisbon", tags=["holiday"])
    asked = {"title": "Repairing a bicycle chain", "editing": bookmark_source("default", ann.pk, "id:1")}
    before = scores(bob, **asked)
    tagsuggest.save_post(ann, "id:1", created=UNDATED)
    assert scores(bob, **asked) == pytest.approx(before, abs=0.03)  # the clock moves on


@pytest.mark.parametrize(
    ("asked", "is_offered"),
    [({"title": "Brewing tea"}, False), ({"title": "Imported tea"}, True), ({"url": "https://bulk.test/new"}, True)],
)
def test_a_tag_on_all_of_a_strangers_posts_needs_the_page_to_speak_for_it(ann, bob, asked, is_offered):
    save_drafts(
        Draft(bob.pk, f"https://bulk.test/{number}", HABITS[tag], tags=[tag, "imported"], public=True)
        for number, tag in enumerate([*HABITS] * 20)
    )
    assert ("imported" in scores(ann, **asked)) is is_offered
    assert "imported" in scores(bob, **asked)


def test_a_tag_that_many_people_use_is_nobodys_blanket(ann, make_user):
    owners = [make_user(f"user{number}").pk for number in range(3)]
    titles = [*HABITS.values()] * 20
    save_drafts(Draft(owners[at % 3], f"id:{at}", title, tags=["news"], public=True) for at, title in enumerate(titles))
    assert "news" in scores(ann, title="Brewing tea")


def test_a_completion_comes_in_the_users_own_style(ann, bob):
    tagsuggest.save_post(ann, "id:1", tags=["Film List"])
    tagsuggest.save_post(bob, "id:2", tags=["film_list", "film_noir"], public=True)
    assert {found.tag for found in tagsuggest.complete(ann, "fil")} == {"Film List", "film_noir"}
    assert [found.tag for found in tagsuggest.complete(ann, "film_list")] == ["film_list"]


def test_a_function_word_can_open_a_name(ann):
    tagsuggest.save_post(ann, "id:1", title="Night trains", tags=["night_trains"])
    assert "los_angeles" in scores(ann, title="Los Angeles")


def test_a_scheduled_post_does_not_hide_what_was_just_saved(ann):
    teach(ann)
    tagsuggest.save_post(ann, "id:1", title="Advent", tags=["later"], created=timezone.now() + timedelta(days=20))
    tagsuggest.save_post(ann, "id:2", title="Hotels", tags=["holiday"])
    found = scores(ann, title="Repairing a bicycle chain")
    assert found["holiday"] > 2 * found.get("later", 0)


def test_one_owned_post_does_not_end_a_teams_history(ann, bob):
    def article(number, owner, tag):
        created = timezone.now() - timedelta(days=100 - number)
        return Draft(owner, title=HABITS[tag], tags=[tag], public=True, created=created, object_id=str(number))

    save_drafts(article(number, None, tag) for number, tag in enumerate([*HABITS] * 8))
    now = timezone.now()
    before = scores(ann, title="Green tea", now=now)
    save_drafts([article(0, bob.pk, "tea")])
    assert scores(ann, title="Green tea", now=now) == before


@pytest.mark.parametrize(
    ("saved", "asked", "word"),
    [("Die Wahl der Stadt", "Der Hund und die Katze", "der"), ("Как варить суп", "Как читать книги", "как")],
)
def test_a_function_word_is_neither_a_reason_nor_a_new_tag(ann, saved, asked, word):
    for number, title in enumerate([saved, *HABITS.values()]):
        tagsuggest.save_post(ann, f"id:{number}", title=title, tags=[f"subject{number}"])
    found = tagsuggest.suggest(ann, title=asked, min_score=0, limit=20)
    assert "subject0" in [one.tag for one in found]
    assert not [one for one in found if one.tag in (word, "die") or ("“" in one.reason and not one.is_new)]
