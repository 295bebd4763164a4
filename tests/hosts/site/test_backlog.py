from io import StringIO

from django.core.management import call_command

from tagsuggest import hosts
from tagsuggest.models import Batch
from tests.tidy.support import HABITS, SURE, tags_of

from .blog.models import Article
from .links.models import Label, Link, Profile
from .news.models import NewsPage
from .support import post_of


def backlog(scope, **options):
    call_command(
        "tagsuggest_backlog", scope=scope, threshold=SURE, stdout=StringIO(), stderr=(err := StringIO()), **options
    )
    return err.getvalue()


def articles(count):
    for tag, headline in [*HABITS.items()] * 8:
        Article.objects.create(headline=headline).tags.add(tag)
    untagged = [Article.objects.create(headline=HABITS["tea"]) for _ in range(count)]
    hosts.sync(publish=False)
    return untagged


def test_tags_are_applied_and_undone_through_the_hosts_field(commit):
    untouched, extended, removed = every = articles(3)
    with commit():
        backlog("blog.article", apply=True)
    assert [(list(one.tags.names()), tags_of(post_of(one))) for one in every] == [(["tea"], ["tea?"])] * 3
    with commit():
        extended.tags.add("cups")
        removed.tags.clear()
    with commit():
        backlog("blog.article", undo=Batch.objects.get().pk)
    assert [list(one.tags.names()) for one in every] == [[], ["cups"], []]
    backlog("blog.article", apply=True)
    assert (list(untouched.tags.names()), list(removed.tags.names())) == (["tea"], [])


def test_a_tag_that_a_person_gave_and_then_removed_is_never_applied_but_an_undone_one_is(commit):
    untouched, removed = both = articles(2)
    with commit():
        removed.tags.add("tea")
    with commit():
        removed.tags.remove("tea")
    for _ in range(2):
        with commit():
            backlog("blog.article", apply=True)
        assert [list(one.tags.names()) for one in both] == [["tea"], []]
        with commit():
            backlog("blog.article", undo=Batch.objects.latest("pk").pk)
        assert not untouched.tags.exists()


def test_confirming_does_not_bring_back_a_tag_that_the_host_removed_silently(db):
    kept, removed = articles(2)
    backlog("blog.article", apply=True)
    removed.tags.through.objects.filter(object_id=removed.pk).delete()
    backlog("blog.article", confirm=Batch.objects.get().pk)
    hosts.sync(publish=False)
    assert (tags_of(post_of(kept)), tags_of(post_of(removed)), list(removed.tags.names())) == (["tea"], [], [])


def test_a_public_object_gets_no_tag_that_only_private_ones_have(ann):
    Profile.objects.create(user=ann, sharing=True)
    label = Label.objects.create(owner=ann, name="biopsy")
    links = [Link.objects.create(owner=ann, url=f"https://lab.test/{n}", title="Results") for n in range(14)]
    *tagged, private, shared = links
    for link in tagged:
        link.labels.add(label)
    Link.objects.filter(pk=shared.pk).update(shared=True)
    hosts.sync(publish=False)
    backlog("links.link", user="ann", apply=True)
    assert (label in private.labels.all(), label in shared.labels.all()) == (True, False)


def test_an_object_that_cannot_be_written_is_named_and_the_rest_go_on(home):
    for number, (tag, title) in enumerate([*HABITS.items()] * 5):
        page = NewsPage(title=title, slug=f"old-{number}")
        page.tags.add(tag)
        home.add_child(instance=page)
    ready, drafted = (home.add_child(instance=NewsPage(title=HABITS["tea"], slug=slug)) for slug in "ab")
    drafted.save_revision()
    hosts.sync(publish=False)
    assert "as it was" in backlog("news.newspage", apply=True)
    assert [list(NewsPage.objects.get(pk=page.pk).tags.names()) for page in (ready, drafted)] == [["tea"], []]
    assert Batch.objects.get().posts_tagged == 1
