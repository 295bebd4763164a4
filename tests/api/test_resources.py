import pytest
from django.contrib.auth.models import Permission

import tagsuggest
from tagsuggest import limits
from tagsuggest.engine.trainers import TRAINERS, Options
from tagsuggest.models import UNDATED, Post, PostTag
from tagsuggest.services.drafts import Draft
from tagsuggest.services.parts import store_part
from tagsuggest.services.posts import save_drafts
from tagsuggest.services.reading import public_entries
from tagsuggest.services.snapshots import publish
from tests.tidy.support import bookmark

URL = "https://rail.test/sleeper"


def test_a_post_is_saved_private_replaced_changed_and_deleted(api, ann):
    whole = {"url": URL, "title": "Sleeper", "notes": "Book early", "tags": ["rail", "gift"], "hidden_tags": ["gift"]}
    created = api.post("/api/posts/", whole | {"created": "2020-02-01T10:00:00+01:00"})
    assert created.status_code == 201
    assert created.json().items() >= (whole | {"public": False, "created": "2020-02-01T09:00:00Z"}).items()
    path = f"/api/posts/{created.json()['id']}/"
    replaced = api.post("/api/posts/", {"url": f"{URL}?utm_source=x", "tags": ["gift"], "public": True})
    assert replaced.status_code == 200
    assert api.get(path).json().items() >= {"title": "", "notes": "Book early", "hidden_tags": ["gift"]}.items()
    moved = api.patch(path, {"url": "https://rail.test/new", "title": "New"}).json()
    assert moved.items() >= {"id": created.json()["id"], "title": "New", "tags": ["gift"], "public": True}.items()
    assert api.delete(path).status_code == 204
    assert tagsuggest.complete(ann, "gi") == []


def test_moving_onto_another_posts_url_changes_neither(api):
    first, _ = (api.post("/api/posts/", {"url": url}).json() for url in ("id:1", "id:2"))
    assert api.patch(f"/api/posts/{first['id']}/", {"url": "id:2"}).status_code == 409
    assert sorted(Post.objects.values_list("url", flat=True)) == ["id:1", "id:2"]


def test_only_sending_the_tags_confirms_them(api):
    path = f"/api/posts/{api.post('/api/posts/', {'url': URL, 'tags': ['rail']}).json()['id']}/"
    PostTag.objects.update(chosen=False)
    assert api.patch(path, {"title": "Sleeper"}).json()["unconfirmed_tags"] == ["rail"]
    assert api.patch(path, {"tags": ["rail"]}).json()["unconfirmed_tags"] == []


def test_sending_back_what_was_read_changes_nothing(api, ann):
    post = bookmark(ann, 1, ["rail", "gift", "guess"], hidden=["gift"], unconfirmed=["guess"], created=UNDATED)
    path = f"/api/posts/{post.pk}/"
    before = api.get(path).json()
    assert api.patch(path, before).json() | {"modified": before["modified"]} == before


def test_a_tag_that_only_hidden_tags_lists_is_added(api):
    body = {"url": URL, "tags": ["rail"], "hidden_tags": ["gift"]}
    saved = api.post("/api/posts/", body).json()
    for answer in (saved, api.patch(f"/api/posts/{saved['id']}/", body).json()):
        assert (answer["tags"], answer["hidden_tags"]) == (["rail", "gift"], ["gift"])


def test_a_tag_hidden_elsewhere_is_saved_hidden_until_the_caller_stops_hiding_it(api, ann):
    bookmark(ann, 1, ["gift"], hidden=["gift"])
    path = f"/api/posts/{bookmark(ann, 2, ['rail']).pk}/"
    assert api.post("/api/posts/", {"url": URL, "tags": ["gift"]}).json()["hidden_tags"] == ["gift"]
    assert api.patch(path, {"tags": ["rail", "gift"]}).json()["hidden_tags"] == ["gift"]
    assert api.patch(path, {"hidden_tags": []}).json()["hidden_tags"] == []


def test_anothers_post_is_out_of_reach_even_if_public(api, bob):
    tagsuggest.save_post(bob, URL, public=True)
    path = f"/api/posts/{Post.objects.get().pk}/"
    assert [call(path).status_code for call in (api.get, api.patch, api.delete)] == [404] * 3
    assert api.get("/api/posts/").json()["count"] == 0


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "url"),
        ({"url": " "}, "url"),
        ({"url": URL, "tags": [{}]}, "tags"),
        ({"url": URL, "created": "1"}, "created"),
    ],
)
def test_a_bad_post_is_refused_by_field(api, body, field):
    response = api.post("/api/posts/", body)
    assert (response.status_code, response.json()["field"], Post.objects.count()) == (400, field, 0)


def test_the_list_is_paged_and_filtered_in_constant_queries(api, ann, django_assert_num_queries):
    save_drafts(Draft(ann.pk, f"id:{n}", tags=["All", f"n{n}"]) for n in range(limits.PAGE + 1))
    with django_assert_num_queries(2 + 3):
        first = api.get("/api/posts/?limit=1000&tag=all").json()
    assert (len(first["results"]), len(api.get(first["next"]).json()["results"])) == (limits.PAGE, 1)
    assert [post["tags"] for post in api.get("/api/posts/?url=id:7").json()["results"]] == [["All", "n7"]]
    assert api.get(f"/api/posts/?offset={10**30}").json()["results"] == []


def test_related_posts_and_tags(api, ann, bob):
    for user, number in [(ann, 1), (ann, 2), (bob, 3)]:
        tagsuggest.save_post(user, f"{URL}/{number}", title="Sleeper", tags=["rail", user.username])
    assert [post["url"] for post in api.get("/api/related/", {"url": f"{URL}/1"}).json()["results"]] == [f"{URL}/2"]
    assert api.get("/api/related/tags/?tag=rail").json() == {"results": ["ann"]}
    assert api.get("/api/related/").json()["field"] == "url"


def test_topics_come_once_they_are_trained(api, bob):
    assert api.get("/api/topics/").status_code == 409
    subjects = [("sleeper train berth", ["rail", "travel"]), ("oolong leaves kettle", ["tea", "drinks"])] * 60
    save_drafts(Draft(bob.pk, f"id:{n}", title, tags=tags, public=True) for n, (title, tags) in enumerate(subjects))
    part = TRAINERS["tLDA"](public_entries("default"), Options(topics=2, sweeps=20), lambda done, total: None)
    publish("default", {"tLDA": store_part(part)})
    topics = api.get("/api/topics/").json()["results"]
    assert {found["tag"] for topic in topics for found in topic["tags"]} == {"rail", "travel", "tea", "drinks"}


def test_runs_are_for_staff_with_the_permission(api, client_of, make_user):
    staff = make_user("cy", is_staff=True)
    client = client_of(staff)
    assert [each.get("/api/runs/").status_code for each in (api, client)] == [403, 403]
    staff.user_permissions.add(Permission.objects.get(codename="view_run"))
    assert [client.get("/api/runs/").status_code, client.post("/api/runs/").status_code] == [200, 403]
    staff.user_permissions.add(Permission.objects.get(codename="retrain"))
    asked, again = client.post("/api/runs/"), client.post("/api/runs/")
    assert (asked.status_code, asked.json()["state"], again.json()["id"]) == (202, "wanted", asked.json()["id"])
    tagsuggest.retrain()
    run = client.get(f"/api/runs/{asked.json()['id']}/").json()
    assert (run["state"], {stage["state"] for stage in run["stages"]}) == ("done", {"done"})
