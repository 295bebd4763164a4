"""Whatever has happened, a long-lived process answers as an index built afresh from the posts does."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections, transaction

import tagsuggest
from tagsuggest.engine.document import Entry, analyse
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import owner_id, tag_id
from tagsuggest.engine.recommend import recommend
from tagsuggest.models import Change, Post, Snapshot
from tagsuggest.services.live import open_view
from tagsuggest.services.snapshots import publish_index
from tagsuggest.services.suggestions import make_query
from tagsuggest.training.publishing import restore
from tests.operations.corpus import fill
from tests.operations.history import write_something
from tests.operations.support import NOW, tags

QUERIES = [
    make_query("https://cooking.test/1", "Bread in the oven", "", [], NOW),
    make_query("https://other.test/", "Ferry to a django island", "", ["train"], NOW),
]


def built_afresh():
    """From the rows' text: without the log, the digests or any published index."""
    for post in Post.objects.prefetch_related("links"):
        links = post.links.all()
        text = (post.url, post.title, post.description, [link.spelling for link in links])
        hidden = {tag_id(link.spelling) for link in links if link.hidden}
        yield post.public, analyse(Entry(owner_id(post.owner_id), *text, post.created.timestamp()), post.source, hidden)


def answers(view):
    found = [recommend(query, view, limit=8) for query in QUERIES]
    return [[(each.tag, each.reason) for each in row] for row in found], [each.score for row in found for each in row]


def assert_fresh(*users):
    documents = list(built_afresh())
    public = Index.build(document.shared() for is_public, document in documents if is_public and document.shared().tags)
    for user in users:
        with open_view(user, "default") as view:
            lists, scores = answers(view)
            view.own = Index.build(document for _, document in documents if document.owner == view.owner)
            view.public = public
            fresh_lists, fresh_scores = answers(view)
        assert lists == fresh_lists
        assert scores == pytest.approx(fresh_scores, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_after_any_sequence_of_writes(ann, bob, make_user, seed):
    rng, users = random.Random(seed), [ann, bob, make_user("guest")]
    fill(users, 18, seed)
    for step in range(60):
        for _ in range(rng.randint(1, 3)):
            write_something(rng, users, ask=lambda: assert_fresh(ann))
        match step % 30:
            case 5:
                publish_index()
            case 15:
                users.pop().delete()
                users.append(make_user("guest"))
            case 22:
                tagsuggest.retrain()
                tagsuggest.retrain(seed=1)
            case 27:
                restore(Snapshot.objects.earliest("number"))
        assert_fresh(rng.choice(users))


@pytest.mark.slow
def test_while_other_processes_write_and_indexes_are_published(deployment, ann, bob, make_user):
    guest = make_user("guest")
    fill([ann, bob, guest], 18)
    writers = [deployment.python("-m", "tests.operations.history", name, name) for name in ("ann", "bob", "guest")]
    asked = 0
    while any(writer.poll() is None for writer in writers):
        tags((ann, bob)[asked % 2])
        asked += 1
        if asked % 20 == 0:
            publish_index()
        threading.Event().wait(0.02)
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert_fresh(ann, bob, guest)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("meanwhile", [lambda: None, publish_index], ids=["nothing", "an index is published"])
def test_a_commit_that_arrives_out_of_id_order(site, ann, bob, meanwhile):
    """SQLite has one writer at a time, so there the late commit is staged by giving its log row an earlier id."""
    written, may_commit = threading.Event(), threading.Event()

    def save_slowly():
        with transaction.atomic():
            tagsuggest.save_post(bob, "https://late.test/", title="Sourdough", tags=["late"], public=True)
            written.set()
            assert may_commit.wait(60)
            if connection.vendor == "sqlite":
                Change.objects.filter(pk=Change.objects.latest("pk").pk).update(id=-1)
        connections.close_all()

    with ThreadPoolExecutor() as pool:
        if connection.vendor != "sqlite":
            late = pool.submit(save_slowly)
            assert written.wait(60)
        tagsuggest.save_post(ann, "https://prompt.test/", title="Sourdough", tags=["prompt"], public=True)
        meanwhile()
        assert "late" not in tags(ann, title="Sourdough", limit=100)
        may_commit.set()
        (pool.submit(save_slowly) if connection.vendor == "sqlite" else late).result()
    assert "late" in tags(ann, title="Sourdough", limit=100)
    assert_fresh(ann, bob)
