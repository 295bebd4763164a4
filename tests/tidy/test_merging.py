import random

import pytest

import tagsuggest
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Merge, TagRule
from tagsuggest.services import rules
from tagsuggest.services.cleanup import finding
from tagsuggest.services.cleanup.merging import merge, undo
from tests.tidy.support import bookmark, tags_of


def aliases(user):
    return dict(rules.rules_of(user).values_list("spelling", "replacement"))


def offered(user):
    return [found.tag for found in tagsuggest.suggest(user, title="Page about blogs", min_score=0, diversify="none")]


def test_a_merge_changes_only_the_users_own_bookmarks(ann, bob):
    alone, both = bookmark(ann, 1, ["a", "Blogs", "z"]), bookmark(ann, 2, ["blogs", "x", "Blog"])
    elsewhere, theirs = bookmark(ann, 3, ["blogs"], scope="work"), bookmark(bob, 1, ["blogs"], public=True)
    assert merge(ann, "blogs", "blog").post_count == 2
    assert (tags_of(alone), tags_of(both)) == (["a", "blog", "z"], ["x", "Blog"])
    assert (tags_of(elsewhere), tags_of(theirs)) == (["blogs"], ["blogs"])


def test_the_old_spelling_is_not_offered_until_the_merge_is_undone(ann, bob):
    bookmark(ann, 1, ["blogs"])
    bookmark(bob, 1, ["blogs"], public=True)
    done = merge(ann, "blogs", "journals")
    assert ("blogs" in offered(ann), "journals" in offered(ann)) == (False, True)
    assert "blogs" not in [found.tag for found in tagsuggest.complete(ann, "blo")]
    assert ("blogs" in offered(bob), "journals" in offered(bob)) == (True, False)
    undo(ann, done)
    assert ("blogs" in offered(ann), "journals" in offered(ann)) == (True, False)


def test_undo_leaves_later_edits_alone(ann):
    extended, dropped, deleted = (bookmark(ann, number, ["blogs"]) for number in range(3))
    done = merge(ann, "blogs", "blog")
    bookmark(ann, 0, ["blog", "new"])
    bookmark(ann, 1, ["other"])
    deleted.delete()
    later = bookmark(ann, 3, ["blog"])
    assert undo(ann, done) == 1
    assert [tags_of(post) for post in (extended, dropped, later)] == [["blogs", "new"], ["other"], ["blog"]]
    assert undo(ann, done) == 0


def test_a_merge_shows_no_hidden_tag_and_confirms_no_guess(ann):
    guessed = bookmark(ann, 3, ["gifts"], unconfirmed=["gifts"])
    secret = bookmark(ann, 1, ["gifts"], hidden=["gifts"], public=True)
    shown = bookmark(ann, 2, ["presents"], public=True)
    merge(ann, "gifts", "gift")
    done = merge(ann, "presents", "gift")
    assert [tags_of(post) for post in (secret, shown, guessed)] == [[".gift"], [".gift"], ["gift?"]]
    undo(ann, done)
    assert tags_of(shown) == ["presents"]


def test_an_undo_never_shows_a_tag_whose_replacement_was_hidden_since(ann):
    post = bookmark(ann, 1, ["presents"], public=True)
    done = merge(ann, "presents", "gift")
    bookmark(ann, 1, ["gift"], hidden=["gift"], public=True)
    undo(ann, done)
    assert tags_of(post) == [".presents"]


@pytest.mark.parametrize(("hidden", "merged"), [([], "health"), (["tumour"], ".health")])
def test_a_merge_into_a_guess_confirms_it_as_the_old_tag_stood_until_it_is_undone(ann, hidden, merged):
    post = bookmark(ann, 1, ["tumour", "health"], hidden=hidden, unconfirmed=["health"], public=True)
    old = tags_of(post)[0]
    done = merge(ann, "tumour", "health")
    assert tags_of(post) == [merged]
    undo(ann, done)
    assert tags_of(post) == [old, "health?"]


def test_undoing_gives_back_the_alias_that_the_merge_replaced(ann):
    merges = []
    for number, target in enumerate(["blog", "journal", "diary"]):
        bookmark(ann, number, ["blogs"])
        merges.append(merge(ann, "blogs", target))
    undo(ann, merges[1])
    assert aliases(ann) == {"blogs": "diary"}
    undo(ann, merges[2])
    assert aliases(ann) == {"blogs": "blog"}
    undo(ann, merges[0])
    assert aliases(ann) == {}


def test_aliases_follow_a_chain_of_merges_and_never_loop(ann):
    bookmark(ann, 1, ["a"])
    first, second = merge(ann, "a", "b"), merge(ann, "b", "c")
    assert aliases(ann) == {"a": "c", "b": "c"}
    with pytest.raises(InvalidInput, match="First undo the later merge of “b” into “c”"):
        undo(ann, first)
    undo(ann, second)
    assert aliases(ann) == {"a": "b"}
    merge(ann, "b", "a")
    assert aliases(ann) == {"b": "a"}


def test_removing_an_alias_keeps_the_merge_and_its_undo(ann):
    post = bookmark(ann, 1, ["blogs"])
    merge(ann, "blogs", "blog")
    rules.remove(ann, TagRule.objects.get())
    assert (aliases(ann), tags_of(post)) == ({}, ["blog"])
    undo(ann, Merge.objects.get())
    assert tags_of(post) == ["blogs"]


@pytest.mark.parametrize("seed", range(5))
def test_undoing_any_merges_in_any_allowed_order_restores_every_bookmark(ann, seed):
    chance, names = random.Random(seed), ["año", "ano", "Чай", "c", "c++", "tea"]
    posts = [bookmark(ann, number, chance.sample(names, chance.randint(1, 3))) for number in range(6)]
    before = [set(tags_of(post)) for post in posts]
    for _ in range(5):
        tag = chance.choice(sorted({tag for post in posts for tag in tags_of(post)}))
        merge(ann, tag, chance.choice([name for name in names if name != tag]))
    while standing := list(Merge.objects.order_by("pk")):
        try:
            undo(ann, done := chance.choice(standing))
        except InvalidInput:
            assert done != standing[-1]
    assert ([set(tags_of(post)) for post in posts], aliases(ann)) == (before, {})


@pytest.mark.parametrize(("tag", "target"), [("blog", "BLOG"), ("missing", "blog"), ("blog", " "), ("blog", "x" * 201)])
def test_a_refused_merge_changes_nothing(ann, tag, target):
    post = bookmark(ann, 1, ["blog"])
    with pytest.raises(InvalidInput):
        merge(ann, tag, target)
    assert (tags_of(post), aliases(ann), Merge.objects.count()) == (["blog"], {}, 0)


def test_duplicates_and_examples_come_from_the_users_own_bookmarks(ann, bob):
    for number, tag in enumerate(["blog", "blog", "blog", "blogs"]):
        bookmark(ann, number, [tag])
    bookmark(bob, 9, ["blog", "Blogging"], public=True)
    assert finding.likely_duplicates(ann) == [("ending", ("blog", 3), ("blogs", 1))]
    assert list(finding.examples(ann, ["blog"]).values()) == [["Page 2", "Page 1"]]
    finding.keep_apart(ann, "Blog", "blogs")
    assert (finding.likely_duplicates(ann), len(finding.likely_duplicates(bob))) == ([], 1)


def test_an_alias_that_an_undo_brings_back_follows_the_merges_made_since(ann):
    bookmark(ann, 1, ["js"])
    bookmark(ann, 2, ["ecmascript"])
    merge(ann, "js", "javascript")
    second = merge(ann, "ecmascript", "js")
    merge(ann, "javascript", "web")
    undo(ann, second)
    assert aliases(ann) == {"js": "web", "javascript": "web"}
