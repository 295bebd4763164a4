from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

import tagsuggest
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Batch, Post, Proposal
from tagsuggest.services import rules
from tagsuggest.services.backlog import batches, proposing, review
from tagsuggest.services.backlog.proposing import FURTHER_TAGS
from tagsuggest.services.bookmarks import most_used_tags, save_edit
from tagsuggest.services.cleanup import merging
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tests.tidy.support import HABITS, SURE, add_untagged, apply, bookmark, finish, tags_of, teach, undo

pytestmark = pytest.mark.usefixtures("taught")


def retag(post, *tags):
    tagsuggest.save_post(post.owner, post.url, title=post.title, tags=tags)


def test_it_tags_only_the_users_untagged_bookmarks_and_keeps_the_rest_of_them(ann, bob):
    (mine,) = add_untagged(ann, "tea", notes="a note", description="green tea", public=True)
    (theirs,) = add_untagged(bob, "tea")
    tagged = bookmark(ann, "x", ["misc"])
    batch = apply(ann)
    assert (tags_of(mine), tags_of(theirs), tags_of(tagged)) == (["tea?"], [], ["misc"])
    assert (batch.state, batch.done, batch.posts_tagged, batch.tags_applied) == ("applied", 1, 1, 1)
    kept = ("url", "title", "description", "notes", "public", "created")
    assert Post.objects.values_list(*kept).get(pk=mine.pk) == tuple(getattr(mine, name) for name in kept)


def test_nothing_below_the_threshold_is_applied(ann):
    (post,) = add_untagged(ann, "tea")
    unknown = bookmark(ann, "zzz", [])
    apply(ann, 1)
    assert tags_of(post) == []
    apply(ann, 0.6)
    assert (tags_of(post), tags_of(unknown)) == (["tea?"], [])


def test_only_a_low_threshold_makes_new_tags_of_a_titles_words(bob, monkeypatch):
    (post,) = add_untagged(bob, "tea")
    [(_, found)] = proposing.propose([post.pk], 0.05)
    assert "tea" in [one.tag for one in found if one.is_new]
    monkeypatch.setattr(proposing, "NEW_TAGS_BELOW", 0.05)
    assert list(proposing.propose([post.pk], 0.05)) == [(post, [])]


def test_further_tags_are_discounted_before_they_meet_the_threshold(ann, monkeypatch):
    monkeypatch.setattr(proposing, "NEW_TAGS_BELOW", 1)  # so that the candidates are those of `suggest`
    for number in range(8):
        bookmark(ann, number, ["maps", "hiking"])
    post = bookmark(ann, 8, [])
    later = timezone.now() + timedelta(days=365)
    best, further = tagsuggest.suggest(ann, url=post.url, title=post.title, limit=2, now=later)
    discounted = further.score * FURTHER_TAGS
    undo(batch := apply(ann, discounted - 0.01))
    assert batch.tags_applied == 2
    apply(ann, discounted + 0.01)
    assert tags_of(post) == [f"{best.tag}?"]


def test_applied_tags_teach_nobody_until_they_are_confirmed(ann, bob):
    posts = add_untagged(ann, "tea", 3, public=True)
    batch = apply(ann)
    assert dict(most_used_tags(ann, 5))["tea"] == 12
    assert tagsuggest.complete(bob, "te") == []
    batches.start_confirming(batch)
    finish(batch)
    assert [tags_of(post) for post in posts] == [["tea"]] * 3
    assert dict(most_used_tags(ann, 5))["tea"] == 15
    assert [found.tag for found in tagsuggest.complete(bob, "te")] == ["tea"]
    with pytest.raises(InvalidInput, match="already confirmed"):
        batches.start_undoing(batch)


def test_undo_leaves_later_edits_alone(ann):
    untouched, confirmed, replaced, extended, deleted = add_untagged(ann, "tea", 5)
    batch = apply(ann)
    retag(confirmed, "tea")
    retag(replaced, "drinks")
    save_drafts([Draft(ann.pk, extended.url, "Renamed", tags=["tea", "mine"], unconfirmed=["tea"])])
    deleted.delete()
    undo(batch)
    assert [tags_of(post) for post in (untouched, confirmed, replaced, extended)] == [[], ["tea"], ["drinks"], ["mine"]]
    assert Post.objects.get(pk=extended.pk).title == "Renamed"
    assert batch.state == "undone"


def test_undo_leaves_other_batches_alone(ann):
    (first,) = add_untagged(ann, "tea")
    batch = apply(ann)
    (second,) = add_untagged(ann, "trains")
    apply(ann)
    undo(batch)
    assert (tags_of(first), tags_of(second)) == ([], ["trains?"])


def test_a_removed_tag_never_returns_but_an_undone_one_may(ann):
    removed, undone = add_untagged(ann, "tea", 2)
    batch = apply(ann)
    retag(removed)
    apply(ann)
    assert tags_of(removed) == []
    undo(batch)
    apply(ann)
    assert (tags_of(removed), tags_of(undone)) == ([], ["tea?"])


@pytest.mark.parametrize("way", ["python", "rest"])
def test_a_tag_that_the_user_chose_and_then_removed_is_not_applied(ann, client, way):
    emptied, untouched = add_untagged(ann, "tea", 2)
    client.force_login(ann)
    for _ in range(2):
        retag(emptied, "tea")
        if way == "python":
            retag(emptied)
        else:
            assert client.patch(f"/api/posts/{emptied.pk}/", {"tags": []}, "application/json").status_code == 200
    assert emptied.proposals.count() == 1
    apply(ann)
    assert (tags_of(emptied), tags_of(untouched)) == ([], ["tea?"])


def test_a_removed_tag_does_not_return_under_the_name_it_was_merged_into(ann):
    removed, marked = add_untagged(ann, "tea", 2)
    batch = apply(ann)
    retag(removed)
    merging.merge(ann, "tea", "infusions")
    apply(ann)
    assert (tags_of(removed), tags_of(marked)) == ([], ["infusions?"])
    undo(batch)
    assert tags_of(marked) == []


def test_undoing_finds_a_tag_through_merges_whose_aliases_are_gone(ann):
    (post,) = add_untagged(ann, "tea")
    batch = apply(ann)
    merging.merge(ann, "tea", "teas")
    merging.merge(ann, "teas", "infusions")
    for rule in rules.rules_of(ann):
        rules.remove(ann, rule)
    undo(batch)
    assert tags_of(post) == []


def test_a_removed_replacement_does_not_return_under_its_old_name(ann):
    (post,) = add_untagged(ann, "tea")
    retag(post, "tea")
    merged = merging.merge(ann, "tea", "infusions")
    retag(post)
    merging.undo(ann, merged)
    apply(ann)
    assert tags_of(post) == []


@pytest.mark.parametrize("merge_undone", [False, True])
def test_neither_a_merge_nor_an_undoing_counts_as_removing_a_tag(ann, merge_undone):
    (post,) = add_untagged(ann, "tea")
    batch = apply(ann)
    merged = merging.merge(ann, "tea", "teas")
    if merge_undone:
        merging.undo(ann, merged)
    undo(batch)
    assert tags_of(post) == []
    apply(ann)
    assert tags_of(post) == ["tea?" if merge_undone else "teas?"]


def test_undoing_a_batch_cannot_erase_a_removal(ann):
    (post,) = add_untagged(ann, "tea")
    batch = apply(ann)
    retag(post)
    save_drafts([Draft(ann.pk, post.url, post.title, tags=["chai"], unconfirmed=["chai"])])
    merging.merge(ann, "tea", "chai")
    undo(batch)
    assert tags_of(post) == ["chai?"]
    assert list(post.proposals.values_list("spelling", "batch")) == [("tea", None)]


def test_a_removal_follows_a_bookmark_that_is_joined_to_another(ann):
    (post,) = add_untagged(ann, "tea")
    apply(ann)
    retag(post)
    other = add_untagged(ann, "tea", 2)[1]
    save_edit(post, Draft(ann.pk, other.url, other.title), merging=other)
    apply(ann)
    assert tags_of(other) == []


def test_blocked_tags_and_skipped_bookmarks_are_left_out(ann):
    (blocked,), (skipped,) = add_untagged(ann, "tea"), add_untagged(ann, "trains")
    rules.block(ann, "tea")
    review.skip(skipped)
    apply(ann)
    assert (tags_of(blocked), tags_of(skipped)) == ([], [])
    assert review.bring_back(ann) == 1
    apply(ann)
    assert tags_of(skipped) == ["trains?"]


def test_a_tag_that_the_user_hides_is_applied_hidden(bob):
    teach(bob, hidden=["tea"])
    (post,) = add_untagged(bob, "tea", public=True)
    batches.start_confirming(batch := apply(bob))
    finish(batch)
    assert tags_of(post) == [".tea"]


def test_a_stopped_batch_resumes_with_its_own_threshold(ann, short_steps):
    posts = add_untagged(ann, "tea", 5)
    batches.start(batch := batches.plan(ann.pk, threshold=SURE))
    next(batches.work(batch))
    assert (batch.done, batch.total, sum(bool(tags_of(post)) for post in posts)) == (2, 5, 2)
    resumed = apply(ann, threshold=None)
    assert (resumed.pk, resumed.threshold, resumed.posts_tagged) == (batch.pk, SURE, 5)
    assert [tags_of(post) for post in posts] == [["tea?"]] * 5


def test_another_threshold_closes_the_stopped_batch(ann, short_steps):
    add_untagged(ann, "tea", 5)
    batches.start(batch := batches.plan(ann.pk, threshold=SURE))
    next(batches.work(batch))
    apply(ann, 0.3)
    assert list(batches.batches_of(ann.pk).values_list("state", "posts_tagged")) == [("applied", 3), ("applied", 2)]


def test_a_step_that_fails_leaves_nothing_half_done(ann, short_steps, monkeypatch):
    posts = add_untagged(ann, "tea", 3)
    with monkeypatch.context() as patch:
        patch.setattr(batches, "insert_rows", lambda *args: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            apply(ann)
    assert (Batch.objects.get().done, [tags_of(post) for post in posts]) == (0, [[]] * 3)
    assert apply(ann).posts_tagged == 3


def test_of_two_workers_on_one_batch_the_later_gives_way(ann, short_steps):
    add_untagged(ann, "tea", 6)
    batches.start(batch := batches.plan(ann.pk, threshold=SURE))
    ours, theirs = batches.work(batch), batches.work(Batch.objects.get())
    next(ours)
    assert list(theirs) == []
    list(ours)
    assert (batch.tags_applied, Proposal.objects.count()) == (6, 6)


def test_undoing_stops_a_batch_that_is_still_running(ann, short_steps):
    posts = add_untagged(ann, "tea", 6)
    batches.start(batch := batches.plan(ann.pk, threshold=SURE))
    running = batches.work(batch)
    next(running)
    undo(Batch.objects.get())
    assert (list(running), batch.state) == ([], "undone")
    assert [tags_of(post) for post in posts] == [[]] * 6


def test_a_bookmark_tagged_while_its_tags_were_being_proposed_is_left_alone(ann, monkeypatch):
    (post,) = add_untagged(ann, "tea")
    propose = batches.propose

    def meanwhile(*args):
        yield from propose(*args)
        retag(post, "mine")

    monkeypatch.setattr(batches, "propose", meanwhile)
    assert (apply(ann).posts_tagged, tags_of(post)) == (0, ["mine"])


def test_queries_do_not_grow_with_each_bookmark(ann):
    def queries(topic, count):
        add_untagged(ann, topic, count)
        tagsuggest.suggest(ann, title=HABITS[topic])
        with CaptureQueriesContext(connection) as captured:
            assert apply(ann).posts_tagged == count
        return len(captured)

    assert queries("tea", 22) == queries("trains", 2)


@pytest.mark.parametrize("threshold", [0, -1, 1.01, 80, float("nan"), "high"])
def test_a_threshold_must_be_a_probability(ann, threshold):
    with pytest.raises(InvalidInput, match="probability"):
        batches.plan(ann.pk, threshold=threshold)


def test_todays_tags_do_not_spread_over_the_backlog(ann):
    for number in range(8):
        tagsuggest.save_post(ann, f"https://hotel{number}.test/", title="Hotels in Lisbon", tags=["holiday"])
    (waiting,) = save_drafts([Draft(ann.pk, "https://other.test/", "Repairing a bicycle chain")]).values()
    ((_, proposed),) = proposing.propose([waiting], 0.5)
    assert proposed == []


@pytest.mark.parametrize(
    ("address", "title", "tags"),
    [
        ("https://other.test/", "Repairing a bicycle chain", []),
        ("https://other.test/", "What to read next", ["read?"]),
        ("https://books.test/new", "Repairing a bicycle chain", ["read?"]),
    ],
)
def test_a_tag_on_every_tagged_post_goes_only_where_the_page_speaks_for_it(bob, address, title, tags):
    for number, known in enumerate([*HABITS.values()] * 4):
        tagsuggest.save_post(bob, f"https://books.test/{number}", title=known, tags=["read"])
    (waiting,) = save_drafts([Draft(bob.pk, address, title)]).values()
    apply(bob)
    assert tags_of(Post(pk=waiting)) == tags
