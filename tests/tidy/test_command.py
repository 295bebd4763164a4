from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tagsuggest.models import Batch
from tagsuggest.services.backlog import batches
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tests.tidy.support import SURE, add_untagged, apply, tags_of, url

pytestmark = pytest.mark.usefixtures("taught")


def backlog(*arguments):
    call_command("tagsuggest_backlog", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def test_it_previews_then_applies_what_it_showed_and_undoes_it(ann):
    posts = add_untagged(ann, "tea", 22)
    shown = backlog("--user", "ann", "--threshold", SURE)
    assert "22 of 22 untagged posts would get 22 tags" in shown
    assert (shown.count("    tea "), "and 2 more" in shown) == (20, True)
    assert backlog("--user", "ann", "--threshold", SURE, "-v", 2).count("    tea ") == 22
    assert (tags_of(posts[0]), Batch.objects.count()) == ([], 0)

    assert "22 tags on 22 posts, applied" in backlog("--user", "ann", "--threshold", SURE, "--apply")
    assert tags_of(posts[0]) == ["tea?"]
    assert backlog("--user", "ann", "--apply") == "There are no untagged posts.\n"
    backlog("--user", "ann", "--undo", Batch.objects.get().pk)
    assert tags_of(posts[0]) == []
    assert "undone" in backlog("--user", "ann", "--list")


def test_it_confirms(ann):
    (post,) = add_untagged(ann, "tea")
    backlog("--user", "ann", "--confirm", apply(ann).pk)
    assert tags_of(post) == ["tea"]


def test_an_interrupted_run_resumes(ann, short_steps, monkeypatch):
    add_untagged(ann, "tea", 5)
    work = batches.work

    def interrupted(batch):
        yield next(work(batch))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(batches, "work", interrupted)
        with pytest.raises(CommandError, match="same command to resume"):
            backlog("--user", "ann", "--threshold", SURE, "--apply")
    assert "2 of 5 posts done" in backlog("--user", "ann", "--list")
    assert "5 tags on 5 posts, applied" in backlog("--user", "ann", "--apply")
    assert Batch.objects.count() == 1


def test_a_title_cannot_steer_the_terminal(ann):
    save_drafts([Draft(ann.pk, url("tea", 1), "Brewing green tea \x1b[2J")])
    shown = backlog("--user", "ann", "--threshold", 0.1)
    assert "Brewing green tea" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--apply"], "--user NAME"),
        (["--user", "nobody"], "no user named"),
        (["--user", "ann", "--threshold", 80], "probability"),
        (["--user", "ann", "--undo", 10**30], "no batch"),
        (["--user", "ann", "--scope", ""], "scope"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(CommandError, match=message):
        backlog(*arguments)


def test_a_batch_is_undone_only_in_its_owners_name(ann, bob):
    add_untagged(ann, "tea")
    with pytest.raises(CommandError, match="no batch"):
        backlog("--user", "bob", "--undo", apply(ann).pk)
