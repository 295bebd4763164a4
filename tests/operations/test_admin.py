from datetime import date, timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

import tagsuggest
from tagsuggest.admin.charts import Point, line_chart
from tagsuggest.engine.keys import resource_id, tag_id
from tagsuggest.models import DailyPicks, Post, Run, Snapshot, TagRule
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tagsuggest.services.snapshots import publish_index, serving
from tests.operations.corpus import fill
from tests.operations.support import tags

pytestmark = pytest.mark.django_db
ADMIN = "/admin/tagsuggest/"
COMPARE = {"title": "Biopsy bread", "methods": ["default", "TT"], "diversify": "default"}


def signed_in(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


@pytest.fixture
def secrets(ann):
    """The primary keys of a private post, and of a public one with private parts."""
    private = Draft(ann.pk, "https://clinic.test/biopsy", "Biopsy", tags=["biopsy"])
    shared = Draft(ann.pk, "a:b", "Bread", tags=["bread", "biopsy"], public=True, hidden=["biopsy"], notes="biopsy")
    ids = save_drafts([private, shared])
    return ids[private.source], ids[shared.source]


def test_only_the_view_permission_on_posts_shows_what_is_private(secrets, staff):
    private, shared = secrets
    pages = ["post/", "tag/", "resource/", f"post/{private}/change/", f"post/{shared}/change/"]
    pages += [f"post/{shared}/delete/", f"tag/{tag_id('biopsy')}/change/"]
    pages += [f"resource/{resource_id('https://clinic.test/biopsy')}/change/"]
    others = ("change_post", "delete_post", "view_tag", "view_resource")
    moderator, trusted = signed_in(staff(*others)), signed_in(staff(*others, "view_post"))
    for page in pages:
        assert "biopsy" not in moderator.get(ADMIN + page, follow=True).text.lower(), page
        assert "biopsy" in trusted.get(ADMIN + page).text.lower(), page
    assert moderator.get(f"{ADMIN}post/?q=tag:biopsy").context["cl"].result_count == 0
    assert trusted.get(f"{ADMIN}post/?q=tag:biopsy").context["cl"].result_count == 2
    assert moderator.get(f"{ADMIN}post/?notes__contains=biopsy").status_code == 400


def test_an_unconfirmed_tag_is_as_private_as_a_hidden_one(ann, staff):
    save_drafts([Draft(ann.pk, "id:1", tags=["biopsy"], unconfirmed=["biopsy"], public=True)])
    moderator = signed_in(staff("change_post", "view_tag"))
    assert [page for page in ("post/", "tag/") if "biopsy" in moderator.get(ADMIN + page).text] == []


@pytest.mark.parametrize(
    ("page", "search", "found"),
    [
        ("post", "tag: BREAD", 1),
        ("post", "user:ann", 2),
        ("post", "http://Clinic.test/biopsy/", 1),
        ("post", "url:a:b", 1),
        ("post", f"resource:{resource_id('a:b')}", 1),
        ("post", "resource:" + "9" * 5000, 0),
        ("post", "brea", 1),
        ("tag", "BIO", 1),
        ("tag", "%", 0),
        ("resource", "https://clinic.test", 1),
        ("resource", "biopsy", 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_search(secrets, admin_client, page, search, found):
    assert admin_client.get(f"{ADMIN}{page}/", {"q": search}).context["cl"].result_count == found


@pytest.mark.parametrize("page", ["post/", "tag/", "resource/", "run/", "snapshot/", "run/status/", "run/topics/"])
def test_a_page_takes_as_many_queries_however_much_there_is(admin_client, site, ann, page):
    counts = []
    for seed in range(2):
        tagsuggest.retrain(seed=seed)
        admin_client.get(ADMIN + page)  # loads the new version
        with CaptureQueriesContext(connection) as queries:
            assert admin_client.get(ADMIN + page).status_code == 200
        counts.append(len(queries))
        fill([ann], 20, first=100, tags=["more", "tags"])
    assert counts[0] == counts[1]


def test_staff_can_withdraw_a_post_but_not_share_one(secrets, admin_client, bob):
    private, shared = secrets
    assert not tagsuggest.suggest(bob, url="a:b", min_score=0)[0].is_new
    admin_client.post(f"{ADMIN}post/{shared}/change/", {"title": "Bread"})
    admin_client.post(f"{ADMIN}post/{private}/change/", {"title": "Edited", "public": "on"})
    assert list(Post.objects.filter(public=False).order_by("title").values_list("title", flat=True)) == [
        "Bread",
        "Edited",
    ]
    assert tagsuggest.suggest(bob, url="a:b", min_score=0) == []


def test_retraining_and_restoring_take_their_own_permission_and_a_post(site, staff):
    tagsuggest.retrain()
    tagsuggest.retrain(seed=1)
    watcher, trainer = staff("view_run", "view_post"), staff("retrain")
    for action in ("run/retrain/", f"snapshot/{Snapshot.objects.earliest('number').pk}/restore/"):
        before = (Run.objects.count(), serving("default"))
        assert signed_in(watcher).post(ADMIN + action).status_code == 403
        assert signed_in(trainer).get(ADMIN + action).status_code == 405
        assert signed_in(trainer, enforce_csrf_checks=True).post(ADMIN + action).status_code == 403
        assert (Run.objects.count(), serving("default")) == before
        assert signed_in(trainer).post(ADMIN + action, follow=True).status_code == 200
        assert (Run.objects.count(), serving("default")) != before
    assert "Retrain now" not in signed_in(watcher).get(f"{ADMIN}run/status/").text
    assert "A scope is a name" in signed_in(trainer).post(f"{ADMIN}run/retrain/", {"scope": ""}, follow=True).text


def test_other_staff_see_no_training_page(staff, ann):
    run, client = tagsuggest.retrain(), signed_in(staff("view_post"))
    pages = ["run/", "run/status/", "run/topics/", "run/compare/", f"run/{run.pk}/change/?progress", "snapshot/"]
    for page in [*pages, f"snapshot/{serving('default').pk}/change/"]:
        assert client.get(ADMIN + page).status_code == 403
        assert signed_in(ann).get(ADMIN + page).status_code == 302


@pytest.mark.parametrize("page", ["run/9/change/", "run/x/change/", "snapshot/9/change/", "run/status/?scope=%00"])
def test_what_is_not_there_is_a_404(admin_client, page):
    assert admin_client.get(ADMIN + page).status_code == 404


def test_trying_it_as_someone_else_takes_the_view_permission(secrets, staff):
    def known_tags(user):
        default, untrained = signed_in(user).get(f"{ADMIN}run/compare/", COMPARE | {"user": "ann"}).context["answers"]
        assert "not trained" in str(untrained["reason"])
        return {found.tag for found in default["suggestions"] if not found.is_new}

    assert known_tags(staff("view_run")) == {"bread"}
    assert known_tags(staff("view_run", "view_post")) == {"bread", "biopsy"}


@pytest.mark.parametrize("bad", [{"user": "nobody"}, {"url": "u" * 9000}, {"methods": "magic"}, {"title": "\0"}])
def test_trying_it_with_bad_input(admin_client, bad):
    assert admin_client.get(f"{ADMIN}run/compare/", COMPARE | bad).context["form"].errors.keys() == bad.keys()


def test_a_closed_scope_stays_closed(ann, staff):
    fill([ann], scope="team")
    tagsuggest.retrain(scope="team")
    outsider, trusted = signed_in(staff("view_run")), signed_in(staff("view_run", "view_post"))
    for page in ("topics", "compare"):
        assert "cooking" not in outsider.get(f"{ADMIN}run/{page}/", COMPARE | {"scope": "team"}).text
        assert "cooking" in trusted.get(f"{ADMIN}run/{page}/", COMPARE | {"scope": "team"}).text


def test_the_blocklist_holds_for_everyone_and_shows_no_ones_own_rules(site, ann, admin_client):
    own = TagRule.objects.create(owner=ann, spelling="biopsy")
    assert "biopsy" not in admin_client.get(f"{ADMIN}tagrule/").text
    assert admin_client.get(f"{ADMIN}tagrule/{own.pk}/change/").status_code == 302
    assert "cooking" in tags(ann)
    admin_client.post(f"{ADMIN}tagrule/add/", {"spelling": "COOKING", "scope": "default"})
    assert "cooking" not in tags(ann)
    for spelling, error in (("Cooking", "blocked already"), ("\u200b", "cannot be empty")):
        assert error in admin_client.post(f"{ADMIN}tagrule/add/", {"spelling": spelling, "scope": "default"}).text
    rule = TagRule.objects.get(owner=None)
    admin_client.post(f"{ADMIN}tagrule/{rule.pk}/change/", {"spelling": "cooking", "scope": "team"})
    assert "cooking" in tags(ann)


@pytest.mark.parametrize(("share", "levels"), [(0.33, "0% 10% 20% 30% 40%"), (0, "0% 20% 40% 60% 80% 100%")])
def test_a_chart_has_round_levels(share, levels):
    chart = line_chart("", [Point(0, share, "", "")], ".0%", from_zero=True)
    assert " ".join(label for _, label in chart["levels"]) == levels


def test_picks_are_daily_totals_with_no_user(ann, bob, admin_client):
    for user, picked in ((ann, 1), (bob, 3)):
        assert (
            signed_in(user).post("/api/picks/", {"shown": 5, "picked": picked}, "application/json").status_code == 204
        )
    assert list(DailyPicks.objects.values_list("shown", "picked")) == [(10, 4)]
    DailyPicks.objects.create(day=date.today() - timedelta(100), shown=9, picked=9)
    assert "picked 4 of 10 suggestions shown (40%)" in admin_client.get(f"{ADMIN}run/status/").text


@pytest.mark.parametrize("bad", [{"picked": 6}, {"picked": -1}, {"shown": 10**30}, {"shown": True}, {"picked": None}])
def test_impossible_picks_are_refused(admin_client, bad):
    response = admin_client.post("/api/picks/", {"shown": 5, "picked": 1} | bad, "application/json")
    assert (response.status_code, response.json()["field"]) == (400, *bad)
    assert not DailyPicks.objects.exists()


def test_posts_can_be_listed_by_scope_before_and_after_an_index_is_published(admin_client, ann):
    for scope in ("default", "team"):
        tagsuggest.save_post(ann, "https://e.test/", title=f"Kept in {scope}", scope=scope)
    for _ in range(2):
        assert "?scope=team" in admin_client.get("/admin/tagsuggest/post/").text
        listed = admin_client.get("/admin/tagsuggest/post/?scope=team").text
        assert "Kept in team" in listed and "Kept in default" not in listed
        publish_index("team")


def test_a_scope_with_only_private_posts_is_named_only_to_those_who_may_see_them(ann, staff, admin_client):
    for scope, public in (("default", True), ("team", True), ("takeover", False)):
        tagsuggest.save_post(ann, "https://e.test/", public=public, scope=scope)
    listed = signed_in(staff("change_post")).get("/admin/tagsuggest/post/").text
    assert "?scope=team" in listed and "takeover" not in listed
    assert "?scope=takeover" in admin_client.get("/admin/tagsuggest/post/?scope=%00").text
