import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tagsuggest.models import Post, Snapshot
from tagsuggest.services.posts import save_post
from tagsuggest.views import transfer
from tests.formats.files import link, netscape


@pytest.fixture
def upload(client, ann):
    def post(text, **fields):
        client.force_login(ann)
        return client.post(reverse("tagsuggest:transfer"), {"file": SimpleUploadedFile("f", text.encode()), **fields})

    return post


def test_both_need_a_signed_in_user(client, db):
    assert client.post(reverse("tagsuggest:transfer")).status_code == 302
    assert client.get(reverse("tagsuggest:download", args=["jsonl"])).status_code == 302


def test_an_upload_belongs_to_the_uploader_whatever_the_file_says(upload, ann, bob, django_user_model):
    text = "\n".join(json.dumps({"user": name, "url": f"id:{name}", "public": True}) for name in ("bob", "cy"))
    assert upload(text).status_code == 200
    assert list(Post.objects.values_list("owner", "public")) == [(ann.pk, False)] * 2
    assert django_user_model.objects.count() == 2
    assert not Snapshot.objects.exists()


def test_a_preview_saves_nothing_and_shows_the_files_text_as_text(upload):
    page = upload(netscape(link('ADD_DATE="<img src=x>"')), preview="").text
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x>" not in page
    assert not Post.objects.exists()


def test_a_refusal_points_to_the_field_that_settles_it(upload):
    text = "url,date\ne.test,01/02/2024"
    refused = upload(text)
    assert (refused.status_code, list(refused.context["form"].errors)) == (400, ["date_order"])
    upload(text, date_order="day-first")
    assert Post.objects.get().created.month == 2


def test_too_large_a_file_is_refused(upload, monkeypatch):
    monkeypatch.setattr(transfer, "UPLOAD_BYTES", 50)
    assert upload(netscape(link())).status_code == 413
    assert not Post.objects.exists()


@pytest.mark.parametrize("extension", ["jsonl", "html", "csv"])
def test_a_download_holds_only_the_users_own_bookmarks(client, ann, bob, extension):
    save_post(ann, "https://mine.test/")
    save_post(bob, "https://theirs.test/", public=True)
    client.force_login(ann)
    response = client.get(reverse("tagsuggest:download", args=[extension]))
    text = response.getvalue().decode()
    assert ("mine.test" in text, "theirs.test" in text) == (True, False)
    assert response["Content-Disposition"].startswith("attachment")
    assert client.get(reverse("tagsuggest:download", args=["pdf"])).status_code == 404
