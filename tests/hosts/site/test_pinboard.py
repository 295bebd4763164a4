import base64

import pytest
from defusedxml import ElementTree
from rest_framework.authtoken.models import Token

import tagsuggest
from tagsuggest.services.cleanup.merging import merge

URL = "https://rail.test/sleeper"


@pytest.fixture
def get(client, ann):
    token = Token.objects.create(user=ann)
    return lambda **query: client.get("/v1/posts/suggest", {"url": URL, "auth_token": f"ann:{token}", **query})


@pytest.fixture
def saved(ann, bob, make_user):
    for number in range(3):
        tagsuggest.save_post(ann, f"https://rail.test/{number}", title="Sleeper to Vienna", tags=["trains"])
    tagsuggest.save_post(bob, URL, title="Sleeper to Vienna", tags=["rail", "<b>&\x01"], public=True)
    tagsuggest.save_post(make_user("cy"), URL, tags=["rail"], public=True)
    tagsuggest.save_post(make_user("di"), URL, tags=["secret"])


def test_xml_by_default(get, saved):
    response = get()
    root = ElementTree.fromstring(response.content)
    assert (response["Content-Type"], root.tag) == ("text/xml; charset=utf-8", "suggested")
    assert [(tag.tag, tag.text) for tag in root] == [
        ("popular", "rail"),
        ("popular", "<b>&\ufffd"),
        ("recommended", "trains"),
    ]


def test_json_has_both_lists_in_order_even_when_empty(get):
    assert get(format="json").json() == [{"popular": []}, {"recommended": []}]


def test_the_callers_own_post_is_not_popular(get, ann):
    tagsuggest.save_post(ann, URL, tags=["mine"], public=True)
    assert get(format="json").json()[0] == {"popular": []}


def test_a_missing_url_is_refused_in_the_format_asked_for(get):
    response = get(url="")
    assert (response.status_code, ElementTree.fromstring(response.content).get("code")) == (400, "missing url")


def test_a_token_must_be_that_users(get, ann, bob):
    for token in (f"bob:{ann.auth_token}", "ann:wrong", "", "ann:\0"):
        assert get(auth_token=token).status_code == 401


def test_http_basic(client, make_user):
    make_user("cy", password="right")
    for password, status in [("right", 200), ("wrong", 401)]:
        basic = base64.b64encode(f"cy:{password}".encode()).decode()
        response = client.get("/v1/posts/suggest", {"url": URL}, headers={"Authorization": f"Basic {basic}"})
        assert response.status_code == status


def test_the_json_api_follows_this_sites_token_authentication(client, ann):
    headers = {"Authorization": f"Token {Token.objects.create(user=ann)}"}
    assert [client.get("/tagsuggest/posts/", headers=each).status_code for each in (headers, {})] == [200, 401]


def test_a_popular_tag_that_the_caller_merged_away_comes_under_its_new_name(get, saved, ann):
    tagsuggest.save_post(ann, "id:1", tags=["rail"])
    merge(ann, "rail", "trains")
    assert get(format="json").json()[0]["popular"][0] == "trains"
