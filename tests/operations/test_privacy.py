"""Two sites that differ only in what other people keep private give the same answers."""

import random
import re
import time
from contextlib import suppress

import pytest
from django.db import transaction
from django.test import Client
from django.urls import include, path

import tagsuggest
from tagsuggest.engine.diversity import DIVERSIFIERS
from tagsuggest.engine.methods import METHODS
from tagsuggest.models import Post
from tagsuggest.services.drafts import Draft
from tagsuggest.services.live import forget_all
from tagsuggest.services.posts import save_drafts
from tagsuggest.services.snapshots import serving
from tests import urls
from tests.operations.corpus import random_post
from tests.operations.history import RollBack
from tests.operations.support import NOW

urlpatterns = [*urls.urlpatterns, path("v1/", include("tagsuggest.api.pinboard"))]
URL = "https://cooking.test/shared"
PAGES = [{"url": URL}, {"url": "https://travel.test/new", "title": "Biopsy by train", "tags": ["ferry"]}]


def drafts(seed, secrets, asker, others, first):
    """The same visible posts for any `secrets`, which seeds the private posts, hidden tags and notes among them."""
    rng, hidden = random.Random(seed), random.Random(secrets)
    for number in range(first, first + 40):
        post = random_post(rng, number, **({"url": URL} if number % 8 == 0 else {}))
        owner = rng.choice([asker, *others])
        if owner == asker:
            yield Draft(owner.pk, **post | {"public": rng.random() < 0.5})
            continue
        if secrets:
            extra = hidden.sample(["biopsy", "divorce", "Ferry-Times"], hidden.randint(0, 2))
            yield Draft(owner.pk, **post | {"tags": post["tags"] + extra}, hidden=extra, notes="biopsy")
        else:
            yield Draft(owner.pk, **post, hidden=())
        for _ in range(hidden.randint(0, 2) if secrets else 0):
            private = random_post(hidden, f"private-{number}", public=False)
            private["tags"] = [tag.upper() for tag in private["tags"]] + ["biopsy"]
            yield Draft(hidden.choice(others).pk, **private)


def everything_seen_by(user, moderator):
    client, seen = Client(), {}
    client.force_login(user)

    def ask(method, path, data=None):
        response = client.post(path, data, "application/json") if method == "POST" else client.get(path, data)
        assert response.status_code in (200, 409), (path, response.status_code)
        # Row ids and CSRF tokens differ between any two sites.
        text = re.sub(r'/\d+/|bookmark-\d+|value="\w{64}"|"\d+"|="\w{64}"', "", response.text)
        seen[path, str(data)] = text

    for page in PAGES:
        for method in METHODS:
            ask("POST", "/api/suggest/", page | {"method": method, "min_score": 0, "limit": 20})
        for diversifier in DIVERSIFIERS:
            ask("POST", "/api/suggest/", page | {"diversify": diversifier})
        for typed in ("", "bio", "fer"):
            ask("POST", "/api/complete/", page | {"typed": typed})
        ask("GET", "/api/related/", {"url": page["url"]})
        ask("GET", "/v1/posts/suggest", {"url": page["url"]})
    ask("POST", "/api/suggest/batch/", {"items": PAGES})
    ask("GET", "/api/topics/")
    ask("GET", "/bookmarks/")
    ask("GET", "/bookmarks/tags/duplicates/")
    ask("GET", f"/bookmarks/{Post.objects.filter(owner=user).earliest('source').pk}/")
    seen["detail"] = seen.pop(next(reversed(seen)))
    for tag in ("cooking", "biopsy"):
        ask("GET", "/api/related/tags/", {"tag": tag})
        seen["similarity", tag] = tagsuggest.similarity(tag, "asyncio")
    client.force_login(moderator)
    for page in ("tag/", "resource/", "run/topics/"):
        ask("GET", f"/admin/tagsuggest/{page}")
    return seen


@pytest.mark.urls(__name__)
@pytest.mark.parametrize("seed", range(2))
def test_private_posts_change_nothing_for_anyone_else(ann, bob, make_user, staff, monkeypatch, seed):
    monkeypatch.setattr(time, "time", NOW.timestamp)
    others, lurker = [bob, make_user("cy"), make_user("di")], make_user("lurker")
    moderator = staff("view_tag", "view_resource", "view_run")
    sites = []
    for secrets in (None, f"secrets {seed}"):
        with suppress(RollBack), transaction.atomic():
            forget_all()
            save_drafts(drafts(seed, secrets, ann, others, 0))
            if secrets:
                tagsuggest.save_post(lurker, URL, title="Biopsy", tags=["biopsy", "COOKING"])
            untrained = everything_seen_by(ann, moderator)
            tagsuggest.retrain()
            save_drafts(drafts(seed + 9, secrets, ann, others, 41))
            sites.append((untrained, serving("default").parts, everything_seen_by(ann, moderator)))
            raise RollBack
    for without, with_secrets in zip(*sites, strict=True):
        assert without.keys() == with_secrets.keys()
        for key in without:
            assert without[key] == with_secrets[key], key
    assert "cooking" in sites[0][2]["/api/topics/", "None"]
