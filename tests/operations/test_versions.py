"""Old versions, the promise to forget, and damaged models and caches."""

import os
import shutil
import struct
from contextlib import contextmanager

import pytest

import tagsuggest
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.packing import pack
from tagsuggest.errors import BrokenModel, InvalidInput
from tagsuggest.models import Change, Chunk, Part, Post, PostTag, Resource, Snapshot, Tag, TagNeighbour
from tagsuggest.services import parts
from tagsuggest.services.live import LiveScope, forget_all
from tagsuggest.services.snapshots import INDEX, models_of, serving
from tagsuggest.training.publishing import restore
from tagsuggest.training.runs import ready_stages, want_run
from tagsuggest.training.working import perform, work_through
from tests.operations.corpus import fill
from tests.operations.support import command, tags

pytestmark = pytest.mark.django_db
SECRET = {"title": "Biopsy results oven", "tags": ["biopsy", "cooking"]}


@pytest.fixture(autouse=True)
def cache(monkeypatch, settings, tmp_path):
    """With small chunks, these small models go through the cache as large ones do."""
    monkeypatch.setattr(parts, "CHUNK_BYTES", 2048)
    settings.TAGSUGGEST = settings.TAGSUGGEST | {"CACHE_DIR": tmp_path / "cache"}
    return tmp_path / "cache"


def places_that_hold(tag, cache):
    traces = (tag.encode(), struct.pack("<q", tag_id(tag)))
    stored = [b"".join(part.chunks.order_by("number").values_list("data", flat=True)) for part in Part.objects.all()]
    cached = [path.read_bytes() for path in cache.rglob("*") if path.is_file()]
    places = {
        "models": any(trace in data for trace in traces for data in stored),
        "cache": any(trace in data for trace in traces for data in cached),
        "neighbours": TagNeighbour.objects.filter(neighbour=tag_id(tag)).exists(),
        "tags": Tag.objects.filter(key=tag).exists(),
    }
    return {place for place, holds in places.items() if holds}


@pytest.mark.parametrize(
    ("withdraw", "left"),
    [
        (lambda user: user.delete(), set()),
        (lambda user: user.tagsuggest_posts.all().delete(), set()),
        (lambda user: fill([user], 6, first=100), set()),
        (lambda user: user.tagsuggest_posts.update(public=False), {"tags"}),
    ],
    ids=["user deleted", "posts deleted", "posts edited", "made private"],
)
def test_after_the_next_run_nothing_holds_what_was_withdrawn(site, ann, make_user, cache, withdraw, left):
    tagsuggest.retrain()
    innocent = models_of(serving("default"))
    patient = make_user("patient")
    fill([patient], 6, first=100, **SECRET)
    tagsuggest.retrain()
    tagsuggest.retrain(seed=1)
    tags(ann, method="TT")
    assert places_that_hold("biopsy", cache) == {"models", "cache", "neighbours", "tags"}
    withdraw(patient)
    tagsuggest.retrain(seed=2)
    assert places_that_hold("biopsy", cache) == left
    assert [models_of(version) for version in Snapshot.objects.order_by("number")][:-1] == [innocent]
    assert not Resource.objects.filter(posts=None).exists()


def test_a_worker_does_not_learn_from_a_post_that_its_run_did_not_count(site, ann, cache):
    run, _ = want_run("default", "test")
    for _ in ("sync", "posts"):
        perform(ready_stages("default")[0].pk)
    fill([ann], 6, first=100, **SECRET)
    work_through(run)
    Post.objects.filter(title=SECRET["title"]).delete()
    tagsuggest.retrain(seed=1)
    assert Snapshot.objects.count() == 2
    assert places_that_hold("biopsy", cache) == set()


def test_old_versions_and_their_parts_are_bounded(site):
    for seed in range(6):
        tagsuggest.retrain(seed=seed)
    assert [version.info["recipe"]["seed"] for version in Snapshot.objects.order_by("number")] == [2, 3, 4, 5]
    used = {checksum for version in Snapshot.objects.all() for checksum in version.parts.values()}
    assert set(Part.objects.values_list("pk", flat=True)) == used


def test_restoring_brings_back_the_models_over_the_current_index(site, ann):
    tagsuggest.retrain()
    old, old_neighbours = models_of(serving("default")), set(TagNeighbour.objects.values_list("tag", "neighbour"))
    fill([ann], 6, first=100, **SECRET)
    tagsuggest.retrain()
    index = serving("default").parts[INDEX]
    with pytest.raises(InvalidInput, match="serving already"):
        restore(serving("default"))
    kept = Snapshot.objects.earliest("number")
    restore(kept)
    assert serving("default").parts == {**old, INDEX: index}
    assert set(TagNeighbour.objects.values_list("tag", "neighbour")) == old_neighbours
    assert "biopsy" in tags(ann, title="Biopsy results")
    assert Snapshot.objects.count() == 2
    with pytest.raises(InvalidInput, match="no longer stored"):
        restore(kept)


def test_a_damaged_version_is_not_restored(site):
    tagsuggest.retrain()
    tagsuggest.retrain(seed=1)
    old, current = Snapshot.objects.order_by("number")
    Chunk.objects.filter(part=old.parts["TT"]).delete()
    with pytest.raises(BrokenModel):
        restore(old)
    assert serving("default") == current


def test_a_run_repairs_digests_and_shared_rows_without_logging(site, ann):
    digests = {pk: bytes(digest) for pk, digest in Post.objects.values_list("pk", "digest")}
    first, second, *_ = digests
    Post._base_manager.filter(pk=first).update(digest=b"")
    Post._base_manager.filter(pk=second).update(digest=b"old!" + digests[second][4:])
    for model in (Tag, Resource):
        model.objects.all()._raw_delete("default")
    assert tagsuggest.retrain().stages.get(name="sync").note == "Posts analysed again: 2."
    assert {pk: bytes(digest) for pk, digest in Post.objects.values_list("pk", "digest")} == digests
    assert all(link.tag.key == link.spelling and link.post.resource.key for link in PostTag.objects.all()[:5])
    assert Change.objects.count() == 1


DAMAGE = {
    "is truncated": lambda chosen: Chunk.objects.filter(part__in=chosen, number=0).delete(),
    "is corrupt": lambda chosen: Chunk.objects.filter(part__in=chosen, number=0).update(data=b"\xff" * 2048),
    "has format 999": lambda chosen: chosen.update(format_version=999),
    "is missing": lambda chosen: chosen.delete(),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damaged_models_fail_no_request_and_the_next_run_replaces_them(site, ann, admin_client, cause):
    expected = tags(ann)
    tagsuggest.retrain()
    DAMAGE[cause](Part.objects.all())
    assert tags(ann) == expected
    with pytest.raises(tagsuggest.NotTrained, match=cause):
        tags(ann, method="TT")
    post = {"url": "https://e.test/", "title": "Bread", "tags": ["kept"]}
    assert admin_client.post("/api/posts/", post, "application/json").status_code == 201
    assert admin_client.post("/api/suggest/", post, "application/json").status_code == 200
    assert admin_client.get("/api/related/", {"url": post["url"]}).status_code == 200
    assert admin_client.get("/admin/tagsuggest/run/topics/").status_code == 200
    assert cause in admin_client.get("/admin/tagsuggest/run/status/").text
    tagsuggest.retrain()
    assert tags(ann, method="TT")
    assert cause not in command("status", "--check")


def test_a_deleted_or_damaged_cache_is_made_again(site, ann, cache):
    tagsuggest.retrain()
    expected = tags(ann)
    shutil.rmtree(cache)
    assert tags(ann) == expected
    assert tags(ann, method="TT")
    forget_all()
    assert tags(ann) == expected
    forget_all()
    (index,) = cache.glob(f"*/{serving('default').parts[INDEX]}")
    index.write_bytes(b"half")
    assert tags(ann) == expected
    assert index.stat().st_size > 2048


@contextmanager
def read_only(cache):
    cache.mkdir(mode=0o500)
    user = os.geteuid()
    os.seteuid(user or 65534)  # no mode stops root
    try:
        yield
    finally:
        os.seteuid(user)


@contextmanager
def full(cache):
    """A limit on the size of files, which fails a write part-way as a full disk does."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("fault", [read_only, full])
def test_a_cache_that_cannot_be_written_costs_only_memory(site, ann, cache, caplog, fault):
    expected = tags(ann)
    tagsuggest.retrain()
    with fault(cache):
        answer = tags(ann)
    assert answer == expected
    assert "holds its own copy" in caplog.text
    assert [path for path in cache.rglob("*") if path.is_file()] == []


def test_the_status_names_a_cache_that_cannot_be_written(cache):
    cache.write_text("a file is in the way")
    assert "cannot be written" in command("status")


@pytest.mark.parametrize("name", ["TT", INDEX])
def test_a_model_that_a_publishing_replaces_during_a_request_is_taken_from_the_new_version(site, ann, name, caplog):
    tagsuggest.retrain()
    scope = LiveScope("default")
    scope._parts = serving("default").parts
    ann.tagsuggest_posts.earliest("created").delete()
    tagsuggest.retrain()
    assert not Part.objects.filter(pk=scope._parts[name]).exists()
    assert pack(scope.model(name)) == pack(parts.read_part(serving("default").parts[name]))
    assert "Cannot load" not in caplog.text


def test_the_status_trusts_a_large_model_only_for_a_while(site, monkeypatch):
    tagsuggest.retrain()
    large = Part.objects.latest("size")
    assert parts.faults_of([large.pk]) == {}
    DAMAGE["is corrupt"]([large])
    assert parts.faults_of([large.pk]) == {}
    monkeypatch.setattr(parts, "TRUSTED_SECONDS", 1)
    assert "is corrupt" in str(parts.faults_of([large.pk])[large.pk])
