import json
import uuid
from datetime import datetime

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import AsyncClient

import tagsuggest
from tagsuggest.models import Post, Run, Snapshot
from tagsuggest.training.working import work_through
from tests.operations.corpus import fill
from tests.operations.support import command, tags

pytestmark = pytest.mark.django_db(databases=["main"], transaction=True)
JSON = {"content_type": "application/json"}


@pytest.fixture
def member(django_user_model):
    user = django_user_model.objects.create(email="ann@example.org", is_staff=True, is_superuser=True)
    fill([user])
    return user


@pytest.fixture(params=["WSGI", "ASGI"])
def send(request, client, member):
    client = client if request.param == "WSGI" else AsyncClient()
    client.force_login(member)

    def send(method, path, *data, **options):
        async def through_asgi():
            return await getattr(client, method)(path, *data, **options)

        is_async = isinstance(client, AsyncClient)
        response = async_to_sync(through_asgi)() if is_async else getattr(client, method)(path, *data, **options)
        assert response.status_code < 400, (path, response.content)
        return response

    return send


def test_rest_stores_a_time_in_the_sites_zone(send):
    post = send("post", "/api/posts/", {"url": "id:1", "created": "2024-05-01T12:00:00Z"}, **JSON).json()
    assert Post.objects.get(pk=post["id"]).created == datetime(2024, 5, 1, 9, 30)


def test_a_uuid_is_one_owner_however_it_is_written(django_user_model):
    made = django_user_model.objects.create(id=uuid.uuid4().hex, email="bob@example.org")
    tagsuggest.save_post(made, "id:1", tags=["gift"], public=True)
    Post.objects.create(owner=made, url="id:2")
    fetched = django_user_model.objects.get()
    assert [tagsuggest.delete_post(fetched, url) for url in ("id:1", "id:2")] == [True, True]


def test_the_api_and_the_pages(send, member):
    page = {"url": "https://e.test/", "title": "Night trains"}
    post = send("post", "/api/posts/", page | {"tags": ["sleeper"], "created": "2024-05-01T12:00:00Z"}, **JSON).json()
    assert send("post", "/api/suggest/", page, **JSON).json()["suggestions"][0]["tag"] == "sleeper"
    send("post", "/bookmarks/add/", {"url": "https://f.test/", "title": "Bread soup", "tags": ""})
    send("post", "/bookmarks/add/", {"url": "https://g.test/", "tags": "sleepers"})
    send("post", "/api/block/", {"tag": "soup"}, **JSON)
    send("post", "/api/picks/", {"shown": 5, "picked": 1}, **JSON)
    line = json.dumps({"url": "https://h.test/", "tags": ["imported"], "time": "2020-01-01T00:00:00Z"})
    send("post", "/bookmarks/import/", {"file": SimpleUploadedFile("posts.jsonl", line.encode())})
    assert send("post", "/api/complete/", {"typed": "impo"}, **JSON).json()["suggestions"][0]["tag"] == "imported"
    for path in ("", "?tag=cooking", "add/", f"{post['id']}/", f"{post['id']}/edit/", "backlog/", "backlog/review/"):
        send("get", f"/bookmarks/{path}")
    for path in ("backlog/preview/", "tags/duplicates/", "tags/merges/", "tags/rules/"):
        send("get", f"/bookmarks/{path}")
    send("patch", f"/api/posts/{post['id']}/", {"url": "https://moved.test/"}, **JSON)
    send("post", f"/bookmarks/{post['id']}/delete/")
    assert "sleeper" not in tags(member, **page)


def test_training_and_the_admin(send, member):
    tagsuggest.retrain(seed=1)
    Post.objects.filter(pk=Post.objects.first().pk).update(notes="which clears its digest")
    send("post", "/admin/tagsuggest/run/retrain/")
    run = work_through(Run.objects.latest("pk"))
    assert (run.state, run.error) == ("done", "")
    old = Snapshot.objects.using("main").earliest("number")
    pages = ["post/", "post/?q=user:ann@example.org", f"post/{Post.objects.first().pk}/change/", "tag/", "resource/"]
    pages += ["tagrule/", "run/", f"run/{run.pk}/change/", "snapshot/", f"snapshot/{old.pk}/change/", "run/status/"]
    for page in [*pages, "run/topics/", "run/compare/?diversify=edc&methods=UTT&title=Bread&user=ann@example.org"]:
        assert send("get", f"/admin/tagsuggest/{page}").status_code == 200
    send("post", "/admin/tagsuggest/tagrule/add/", {"spelling": "soup", "scope": "default"})
    send("post", f"/admin/tagsuggest/snapshot/{old.pk}/restore/")
    for path in ("/api/runs/", "/api/topics/", "/api/related/?url=https://cooking.test/1", "/api/posts/"):
        send("get", path)
    assert "cooking" in tags(member, method="UTT")


def test_a_rollback_and_a_deleted_user(member):
    with transaction.atomic(using="main"):
        tagsuggest.save_post(member, "a:b", title="Bread flour oven", tags=["unsaved"])
        assert "unsaved" in tags(member, limit=50)
        transaction.set_rollback(True, using="main")
    assert "unsaved" not in tags(member, limit=50)
    assert "cooking" in tags(None)
    member.delete()
    assert "cooking" not in tags(None)


def test_the_commands(member, tmp_path):
    file = tmp_path / "posts.jsonl"
    file.write_text(command("export", "--user=ann@example.org"))
    assert "45 added" in command("import", str(file), "--user=bob@example.org")
    command("retrain", "--due")
    command("retrain", "--due")
    assert "Public posts: 45." in command("status", "--check")
