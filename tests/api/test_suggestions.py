import dataclasses
import json

import pytest

import tagsuggest
from tagsuggest import limits
from tagsuggest.models import Post


@pytest.fixture
def history(ann):
    tagsuggest.save_post(ann, "https://rail.test/1", title="Sleeper to Vienna", tags=["night trains", "Austria"])
    tagsuggest.save_post(ann, "https://tea.test/1", title="Brewing oolong", tags=["tea"])


def tags(answer):
    return [found["tag"] for found in answer["suggestions"]]


def test_suggest_answers_as_python_does(api, ann, history):
    question = {"url": "https://rail.test/2", "title": "A sleeper", "tags": ["Austria"], "limit": 3, "min_score": 0}
    answer = api.post("/api/suggest/", question).json()
    expected = [dataclasses.asdict(found) for found in tagsuggest.suggest(ann, **question)]
    assert answer["suggestions"] == [found | {"score": pytest.approx(found["score"], rel=0.2)} for found in expected]
    assert "night trains" in tags(answer)


def test_complete_matches_inside_a_tag_and_only_for_its_owner(api, client_of, bob, history):
    assert tags(api.post("/api/complete/", {"typed": "rain"}).json()) == ["night trains"]
    assert tags(client_of(bob).post("/api/complete/", {"typed": "rain"}).json()) == []


def test_a_bookmark_being_edited_is_left_out(api, history):
    post = Post.objects.get(title="Brewing oolong")
    assert tags(api.post("/api/complete/", {"typed": "tea", "object": post.pk}).json()) == []
    for unknown in ("", "x", "9" * 40, "\ud800", "²", -1):
        body = json.dumps({"typed": "tea", "object": unknown})
        assert tags(api.post("/api/complete/", body, content_type="application/json").json()) == ["tea"]


def test_a_batch_answers_in_order_and_names_a_bad_item(api, history):
    items = [{"title": title, "min_score": 0, "limit": 3} for title in ("Brewing oolong", "Sleeper to Vienna")]
    results = api.post("/api/suggest/batch/", {"items": items}).json()["results"]
    assert list(map(tags, results)) == [tags(api.post("/api/suggest/", item).json()) for item in items]
    assert "tea" in tags(results[0])
    assert api.post("/api/suggest/batch/", {"items": [{}, {"limit": -1}]}).json()["field"] == "items[1].limit"
    assert api.post("/api/suggest/batch/", {"items": [{"scope": "other"}]}).json()["field"] == "items[0].scope"
    assert api.post("/api/suggest/batch/", {"items": [{}] * (limits.BATCH + 1)}).status_code == 400


def test_an_untrained_method_says_so(api, history):
    response = api.post("/api/suggest/", {"title": "Tea", "method": "tLDA"})
    assert response.status_code == 409
    assert "tagsuggest_retrain" in response.json()["detail"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("url", "x" * (limits.URL_LENGTH + 1)),
        ("title", 5),
        ("tags", "tea"),
        ("tags", [["tea"]]),
        ("tags", ["x" * (limits.TAG_LENGTH + 1)]),
        ("tags", ["tea"] * (limits.TAGS_PER_POST + 1)),
        ("limit", True),
        ("limit", limits.SUGGESTIONS + 1),
        ("method", ["default"]),
        ("method", "\ud800"),
        ("diversify", "best"),
        ("min_score", 2),
        ("scope", {}),
        ("scope", "a\0b"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_names_its_field(api, field, value):
    response = api.post("/api/suggest/", json.dumps({field: value}), content_type="application/json")
    assert (response.status_code, response.json()["field"]) == (400, field)


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        (b"", "application/json", 200),
        (rb'{"title": "a\u0000b \ud800", "url": "https://["}', "application/json", 200),
        (b'{"description": "%s"}' % (b"word " * 200_000), "application/json", 200),
        (b"[]", "application/json", 400),
        (b"{", "application/json", 400),
        (b"\xff", "application/json", 400),
        (b"[" * 100_000, "application/json", 400),
        (b'{"min_score": NaN}', "application/json", 400),
        (b'{"limit": %s}' % (b"9" * 5000), "application/json", 400),
        (b" " * (limits.REQUEST_BYTES + 1), "application/json", 413),
        (b" " * (3 * limits.REQUEST_BYTES), "application/json", 413),
        (b"title=tea", "application/x-www-form-urlencoded", 415),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_no_body_gives_a_server_error(api, body, content_type, status):
    assert api.generic("POST", "/api/suggest/", body, content_type).status_code == status
