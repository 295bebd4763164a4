"""Two writers on one post."""

import io
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import pytest
from django.db import OperationalError, connections, transaction
from rest_framework.test import APIClient

import tagsuggest
from tagsuggest.api.posts import OnePost
from tagsuggest.models import Post, PostTag
from tagsuggest.services import importing, posts
from tests.tidy.support import bookmark, tags_of

pytestmark = pytest.mark.django_db(transaction=True)
URL = "https://e.test/"


@pytest.fixture
def meanwhile():
    def run(call):
        try:
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(2) as pool:
        yield lambda call: pool.submit(run, call)


def import_while_saving(ann, meanwhile, monkeypatch, **saved):
    """The save starts once the import has read what is stored."""
    saves, lock_stored = [], importing._lock_stored

    def read_then_save(sources):
        stored = lock_stored(sources)
        if not saves:
            saves.append(meanwhile(lambda: tagsuggest.save_post(ann, URL, **saved)))
            wait(saves, timeout=0.5)
        return stored

    monkeypatch.setattr(importing, "_lock_stored", read_then_save)
    file = io.BytesIO(b'{"url": "https://e.test/", "title": "From the file", "tags": ["file"]}')
    summary = importing.import_file(file, user=ann, public=True)
    saves[0].result()
    return summary


def test_an_import_never_overwrites_a_post_that_is_saved_during_it(ann, meanwhile, monkeypatch):
    summary = import_while_saving(ann, meanwhile, monkeypatch, title="Mine", tags=["mine"])
    post = Post.objects.get()
    assert (post.title, post.public, tags_of(post)[0]) == ("Mine", False, "mine")
    assert summary.added + summary.updated == 1


def test_an_import_and_a_save_that_bring_the_same_new_tag_do_not_deadlock(ann, meanwhile, monkeypatch):
    tagsuggest.save_post(ann, URL, tags=["old"])
    assert import_while_saving(ann, meanwhile, monkeypatch, tags=["file"]).updated == 1
    assert tags_of(Post.objects.get()) == ["file"]


def test_saving_and_deleting_one_post_at_once_raises_nothing(ann, meanwhile):
    saving = meanwhile(lambda: [tagsuggest.save_post(ann, URL, tags=[f"tag{number % 2}"]) for number in range(150)])
    deleted = 0
    while not saving.done():
        deleted += tagsuggest.delete_post(ann, URL)
    saving.result()
    assert deleted + Post.objects.count() > 0


def test_an_edit_keeps_the_rows_of_the_tags_that_stay(ann):
    tagsuggest.save_post(ann, URL, tags=["tea", "green", "cup"])
    rows = dict(PostTag.objects.values_list("spelling", "pk"))
    tagsuggest.save_post(ann, URL, tags=["Cup", "pot", "tea"])
    assert tags_of(Post.objects.get()) == ["Cup", "pot", "tea"]
    assert list(PostTag.objects.exclude(spelling="pot").values_list("pk", flat=True)) == [rows["cup"], rows["tea"]]


def test_the_loser_of_a_deadlock_tries_again_unless_the_transaction_is_its_callers(ann, monkeypatch):
    log_changes, deadlocks = posts.log_changes, []

    def lose_once(changes):
        if deadlocks:
            raise deadlocks.pop()
        log_changes(changes)

    monkeypatch.setattr(posts, "log_changes", lose_once)
    deadlocks.append(OperationalError("Deadlock found when trying to get lock"))
    tagsuggest.save_post(ann, URL, tags=["kept"])
    deadlocks.append(OperationalError("deadlock detected"))
    with pytest.raises(OperationalError), transaction.atomic():
        tagsuggest.save_post(ann, URL, tags=["lost"])
    assert tags_of(Post.objects.get()) == ["kept"]


def send(user, method, post, **body):
    client = APIClient()
    client.force_authenticate(user)
    return getattr(client, method)(f"/api/posts/{post.pk}/", body, format="json").status_code


@pytest.fixture
def during_the_next_request(monkeypatch):
    """Does something once the request has found its post, and before it writes."""

    def arrange(call):
        def find_then_call(view, pk):
            monkeypatch.undo()
            post = view.find(pk)
            call()
            return post

        monkeypatch.setattr(OnePost, "find", find_then_call)

    return arrange


def test_a_patch_undoes_no_edit_made_meanwhile(ann, during_the_next_request):
    post = bookmark(ann, 1, ["tea"], public=True)
    during_the_next_request(lambda: send(ann, "patch", post, public=False, url="id:moved"))
    assert send(ann, "patch", post, title="New") == 200
    assert list(Post.objects.values_list("title", "public", "url")) == [("New", False, "id:moved")]


def test_a_patch_brings_back_no_post_deleted_meanwhile(ann, during_the_next_request):
    post = bookmark(ann, 1, ["tea"])
    during_the_next_request(lambda: send(ann, "delete", post))
    assert (send(ann, "patch", post, title="New"), Post.objects.count()) == (404, 0)


def test_a_post_that_has_just_moved_is_still_deleted(ann, during_the_next_request):
    post = bookmark(ann, 1, ["tea"])
    during_the_next_request(lambda: send(ann, "patch", post, url="id:moved"))
    assert (send(ann, "delete", post), Post.objects.count()) == (204, 0)


def test_patches_at_once_both_hold(ann, meanwhile):
    for number in range(10):
        post = bookmark(ann, number, ["tea"], public=True)
        sent = [meanwhile(partial(send, ann, "patch", post, **body)) for body in ({"public": False}, {"title": "New"})]
        assert [each.result() for each in sent] == [200, 200]
    assert set(Post.objects.values_list("title", "public")) == {("New", False)}
