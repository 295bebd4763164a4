"""Histories that a replay in time order never meets."""

from datetime import timedelta

import pytest
from django.utils import timezone

import tagsuggest
from tagsuggest.engine.keys import bookmark_source
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tests.tidy.support import HABITS, teach


def scores(user, **asked):
    return {found.tag: found.score for found in tagsuggest.suggest(user, min_score=0, limit=20, **asked)}


@pytest.mark.parametrize(("days_old", "is_likely"), [(0, True), (30, False)])
def test_todays_tags_are_likely_on_an_edited_post_only_if_it_is_todays(ann, days_old, is_likely):
    teach(ann)
    for number in range(8):
        tagsuggest.save_post(ann, f"https://hotel{number}.test/", title="Hotels in Lisbon", tags=["holiday"])
    tagsuggest.save_post(ann, "id:1", created=timezone.now() - timedelta(days_old))
    found = scores(ann, title="Repairing a bicycle chain", editing=bookmark_source("default", ann.pk, "id:1"))
    assert (found["holiday"] > 0.5) is is_likely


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
