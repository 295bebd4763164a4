import io
import json
import random
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import transaction

import tagsuggest
from tagsuggest.engine.keys import bookmark_source, tag_id
from tagsuggest.models import UNDATED, Post, PostTag, Tag
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tagsuggest.services.snapshots import publish_index

START = datetime(2024, 1, 1, tzinfo=UTC)
NOW = START + timedelta(days=100)
SUBJECTS = [
    ("bakery.test", "Sourdough starter and rye bread", ["Baking", "bread"]),
    ("rails.test", "Night trains across the Alps", ["travel", "night trains"]),
    ("code.test", "Django query optimisation", ["python", "django"]),
    ("birds.test", "Migrating swifts and swallows", ["nature"]),
]


def fill(user, **options):
    for number in range(24):
        host, title, tags = SUBJECTS[number % 4]
        created = START + timedelta(days=3 * number)
        tagsuggest.save_post(user, f"https://{host}/{number}", title=title, tags=tags, created=created, **options)


def offered(user, **query):
    return [found.tag for found in tagsuggest.suggest(user, now=NOW, **query)]


def test_the_users_own_tags_come_first_with_probabilities(ann):
    fill(ann)
    found = tagsuggest.suggest(ann, title="A sourdough loaf", now=NOW)
    assert {found[0].tag, found[1].tag} == {"Baking", "bread"}
    assert 1 >= found[0].score >= found[1].score > 0.3
    assert not found[0].is_new


def test_it_works_before_the_first_bookmark(ann):
    found = tagsuggest.suggest(ann, title="An introduction to Kubernetes", min_score=0)
    assert {(suggestion.tag, suggestion.is_new) for suggestion in found} == {
        ("kubernetes", True),
        ("introduction", True),
    }
    assert found[0].reason == f"The title mentions “{found[0].tag}”"


def test_a_tag_that_exists_is_offered_in_place_of_a_new_form_of_it(ann):
    tagsuggest.save_post(ann, "id:1", tags=["blogs"])
    assert offered(ann, title="Blogging", min_score=0, diversify="none") == ["blogs"]


def test_a_list_holds_no_twins_of_itself_or_of_the_chosen_tags(ann):
    for number, tag in enumerate(["blog", "blogs", "Blogging"] * 3):
        tagsuggest.save_post(ann, f"id:{number}", title="Writing online", tags=[tag])
    twins = {"blog", "blogs", "Blogging"}
    assert len(twins.intersection(offered(ann, title="Writing online", min_score=0))) == 1
    assert not twins.intersection(offered(ann, title="Writing online", tags=["BLOG"], min_score=0))


def test_chosen_tags_steer_the_rest(ann):
    fill(ann)
    [first] = tagsuggest.suggest(ann, tags=["Python"], limit=1, now=NOW)
    assert (first.tag, first.reason) == ("django", "You used it with “Python” on 6 posts")


def test_new_tags_follow_the_users_way_of_joining_words(ann):
    for number, title in enumerate(["Machine learning", "Type theory", "Night trains", "Rye bread"]):
        tagsuggest.save_post(ann, f"id:{number}", title=title, tags=[title.lower().replace(" ", "_")])
    assert "garbage_collection" in offered(ann, title="Garbage collection", min_score=0)


@pytest.mark.parametrize("min_score", [None, 0])
def test_a_stranger_with_an_unknown_url_is_offered_nothing(ann, bob, min_score):
    fill(ann, public=True)
    assert offered(bob, url="https://unknown.test/page", min_score=min_score) == []


def test_weak_guesses_show_only_when_asked_for(ann):
    fill(ann)
    query = {"title": "Sourdough starter and rye bread", "limit": 7}
    assert len(offered(ann, **query)) < len(offered(ann, **query, min_score=0)) == 7


def test_the_counts_in_reasons_are_true(ann):
    fill(ann)
    for query in ({"url": "https://birds.test/new"}, {"title": "swifts"}, {"title": "zzz"}, {"tags": ["travel"]}):
        for found in tagsuggest.suggest(ann, min_score=0, now=NOW, **query):
            if count := re.search(r"\d+", found.reason):
                assert int(count[0]) == PostTag.objects.filter(spelling=found.tag).count()
    assert tagsuggest.suggest(ann, title="swifts")[0].reason == "You used it on 6 posts that mention “swifts”"


def test_a_count_from_a_capped_list_says_so(ann):
    save_drafts(
        Draft(ann.pk, f"https://{name}.test/{number}", tags=[name], created=START + timedelta(hours=number))
        for number in range(450)
        for name in ("big", "small")
    )
    reason = tagsuggest.suggest(ann, url="https://big.test/new")[0].reason
    assert reason == "You used it on at least 400 bookmarks from this site"


def test_a_mistyped_tag_is_forgotten_once_corrected(ann):
    tagsuggest.save_post(ann, "id:1", title="Snakes", tags=["pyhton"])
    assert "pyhton" in offered(ann, title="Snakes")
    tagsuggest.save_post(ann, "id:1", title="Snakes", tags=["python"])
    assert "pyhton" not in offered(ann, title="Snakes", min_score=0)
    assert [found.tag for found in tagsuggest.complete(ann, "py")] == ["python"]


@pytest.mark.parametrize("shared", [1, 20])
def test_a_private_habit_stays_sure_when_a_stranger_shares_unrelated_posts(ann, bob, shared):
    for day in range(15):
        created = START + timedelta(days=day)
        tagsuggest.save_post(
            ann, f"https://clinic.test/{day}", title="Clinic results", tags=["health"], created=created
        )

    def best():
        return tagsuggest.suggest(ann, url="https://clinic.test/new", title="Clinic results", now=NOW)[0]

    alone = best()
    for number in range(shared):
        tagsuggest.save_post(
            bob, f"https://zoo.test/{number}", title="Zebras", tags=["zoo"], public=True, created=START
        )
    assert best().tag == alone.tag == "health"
    assert best().score == pytest.approx(alone.score, abs=0.1)


def test_a_private_post_changes_nothing_for_others(ann, bob):
    fill(ann, public=True)
    tagsuggest.save_post(ann, "id:1", tags=["biology"], public=True, created=START)

    def answers():
        asked = tagsuggest.suggest(bob, url="https://code.test/x", title="Biopsy results", min_score=0, now=NOW)
        return asked, [(found.tag, found.reason) for found in tagsuggest.complete(bob, "bio")]

    before = answers()
    tagsuggest.save_post(ann, "https://code.test/x", title="Biopsy results", tags=["biopsy", "python"])
    assert answers() == before
    publish_index()
    assert answers() == before


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda user: Post.objects.update(public=False),
        lambda user: Post.objects.all().delete(),
        lambda user: PostTag.objects.update(hidden=True),
        lambda user: PostTag.objects.get().delete(),
        lambda user: PostTag.objects.get().tag.delete(),
        lambda user: Post.objects.update(scope="other"),
        lambda user: user.delete(),
    ],
)
@pytest.mark.parametrize("published", [False, True])
def test_writes_through_the_orm_are_forgotten_at_once(ann, bob, withdraw, published):
    tagsuggest.save_post(ann, "id:1", tags=["secret"], public=True)
    if published:
        publish_index()
    assert offered(bob, url="id:1") == ["secret"]
    withdraw(ann)
    assert offered(bob, url="id:1", min_score=0) == []


def test_a_rolled_back_save_is_forgotten(ann):
    with transaction.atomic():
        tagsuggest.save_post(ann, "id:1", tags=["fleeting"], public=True)
        assert offered(ann, url="id:1") == ["fleeting"]
        transaction.set_rollback(True)
    tagsuggest.save_post(ann, "id:2", tags=["lasting"], public=True)
    assert offered(ann, url="id:1", min_score=0) == ["lasting"]


def test_nothing_crosses_between_scopes(ann):
    tagsuggest.save_post(ann, "id:1", tags=["upper"], scope="Acme", public=True)
    tagsuggest.save_post(ann, "id:1", tags=["lower"], scope="acme", public=True)
    assert [offered(ann, url="id:1", scope=scope) for scope in ("Acme", "acme", "default")] == [
        ["upper"],
        ["lower"],
        [],
    ]


def test_a_post_being_edited_does_not_vote_for_itself(ann):
    fill(ann)
    before = tagsuggest.suggest(ann, title="Rye bread", now=NOW)
    tagsuggest.save_post(ann, "id:1", title="Rye bread", tags=["only-here"], created=START)
    assert (
        tagsuggest.suggest(ann, title="Rye bread", now=NOW, editing=bookmark_source("default", ann.pk, "id:1"))
        == before
    )
    assert "only-here" in offered(ann, url="id:1", title="Rye bread")


def test_an_undated_post_does_not_count_as_recent(ann):
    tagsuggest.save_post(ann, "id:1", tags=["dated"], created=NOW - timedelta(days=1))
    tagsuggest.save_post(ann, "id:2", tags=["undated"], created=UNDATED)
    assert offered(ann, min_score=0) == ["dated", "undated"]


def test_a_suggestion_takes_one_query_and_one_more_after_a_change(ann, django_assert_num_queries):
    fill(ann, public=True)
    offered(ann, title="bread")
    with django_assert_num_queries(1):
        offered(ann, title="bread")
    tagsuggest.save_post(ann, "id:1", title="bread", tags=["fresh"], created=NOW)
    with django_assert_num_queries(2):
        assert "fresh" in offered(ann, title="bread", min_score=0)


def test_completion_prefers_the_start_of_a_tag_and_the_context(ann):
    for number, tag in enumerate(["trains", "night trains", "Travel", "tea"] * 3):
        tagsuggest.save_post(ann, f"id:{number}", title=f"about{number % 4}", tags=[tag])

    def completed(typed, **context):
        return [found.tag for found in tagsuggest.complete(ann, typed, **context)]

    assert completed("TRAI") == ["trains", "night trains"]
    assert completed("tra", title="about2")[0] == "Travel"
    assert completed("tra", title="about0")[0] == "trains"
    assert completed("trai", tags=["Trains"]) == ["night trains"]
    assert completed("zz") == completed("x" * 150) == []
    assert len(completed("t", limit=2)) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"limit": 101}, "from 0 to 100"),
        ({"limit": -1}, "from 0 to 100"),
        ({"min_score": float("nan")}, "from 0 to 1"),
        ({"method": "lda"}, "wLM, tLM"),
        ({"diversify": "mmr"}, "edc"),
    ],
)
def test_bad_arguments_say_what_would_do(ann, arguments, message):
    with pytest.raises(tagsuggest.InvalidInput, match=message):
        tagsuggest.suggest(ann, **arguments)


def test_an_unknown_setting_lists_the_known_ones(ann, settings):
    settings.TAGSUGGEST = {"MINSCORE": 1}
    with pytest.raises(ImproperlyConfigured, match="MIN_SCORE"):
        tagsuggest.suggest(ann)


def test_the_command(ann):
    fill(ann)
    out = io.StringIO()
    call_command("tagsuggest_suggest", "--user=ann", "--url=https://birds.test/new", "--limit=1", stdout=out)
    assert re.fullmatch(r"nature +0\.\d+ +You used it on 6 bookmarks from this site\n", out.getvalue())
    call_command("tagsuggest_suggest", "--user=ann", "--tag=python", "--json", stdout=(out := io.StringIO()))
    assert json.loads(out.getvalue())[0]["tag"] == "django"
    with pytest.raises(CommandError, match="no user named 'nobody'"):
        call_command("tagsuggest_suggest", "--user=nobody")


def test_publishing_loses_no_ownerless_post(ann):
    save_drafts([Draft(None, title="Rye bread", tags=["baking"], public=True, object_id="1", scope="blog")])
    publish_index("blog")
    assert offered(ann, title="Rye bread", scope="blog", min_score=0)[0] == "baking"


@pytest.mark.parametrize(
    ("title", "new"),
    [
        ("Learn .NET today", {"learn", ".net", "today"}),
        ("C++ tutorial", {"c++", "tutorial"}),
        ("Straße λόγος", {"straße", "λόγος", "straßeλόγος"}),
        ("機械学習とプログラミング入門", {"機械学習", "プログラミング", "入門"}),
        ("요리 프로그래밍", {"요리", "프로그래밍"}),
        ("วิธีทำอาหาร", set()),
    ],
)
def test_new_tags_are_whole_words_as_written(ann, title, new):
    tagsuggest.save_post(ann, "id:1", title="Machine Learning intro", tags=["machinelearning"])
    assert {found.tag for found in tagsuggest.suggest(ann, title=title, min_score=0, limit=20) if found.is_new} == new


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gets_an_answer(ann, seed):
    rng = random.Random(seed)
    pieces = [
        *[
            "C++",
            "c#",
            ".NET",
            "a.b",
            "it",
            "IT",
            "ß",
            "İ",
            "ǅ",
            "ﬁ",
            "２",
            "½",
            "料理",
            "の",
            "ｶﾞ",
            "요리",
            "ไทย",
            "हिन्दी",
            "👩\u200d🔬",
            "🇳🇴",
            "’s",
            "-",
            "_",
            ".",
            "!",
            "x́",
            "́",
            "the",
            "tea",
            "green",
        ],
        " ",
        " ",
    ]

    def text(count):
        return "".join(rng.choice(pieces) + rng.choice(["", " "]) for _ in range(rng.randrange(count)))

    for number in range(60):
        page = {"url": f"https://{text(3)}.test/{text(3)}", "title": text(6), "description": text(6)}
        found = tagsuggest.suggest(ann, **page, tags=[text(2)], min_score=0, limit=30)
        assert all(offer.tag and offer.reason and 0 <= offer.score <= 1 for offer in found)
        assert all(offer.tag for offer in tagsuggest.complete(ann, text(2), **page))
        tagsuggest.save_post(ann, **page, tags=[text(3), "-".join(page["title"].split()[:2])], public=number % 2 == 0)


def test_a_post_without_text_spoils_nothing(ann):
    save_drafts([Draft(None, tags=["tea", "green"], public=True, object_id="1")])
    assert "green" in offered(ann, title="Leaves", tags=["tea"], min_score=0)


def test_popular_tags_that_nothing_ties_to_the_page_are_not_shown(ann, bob):
    fill(ann, public=True)
    assert set(offered(bob, title="Quantum chromodynamics")) <= {"quantum", "chromodynamics"}


def test_an_abbreviation_needs_its_capitals(ann):
    fill(ann)
    tagsuggest.save_post(ann, "id:1", tags=["IT"], created=START)
    assert "IT" in offered(ann, title="Why IT works")
    assert "IT" not in offered(ann, title="Why it works")


def test_a_post_given_to_another_user_is_theirs_alone(ann, bob):
    tagsuggest.save_post(ann, "id:1", tags=["moved"])
    assert offered(ann, url="id:1") == ["moved"]
    Post.objects.update(owner=bob, notes="Bob's", url="id:2")
    assert (offered(ann, url="id:1", min_score=0), offered(bob, url="id:2")) == ([], ["moved"])
    tagsuggest.save_post(ann, "id:1")
    assert Post.objects.get(owner=ann).notes == ""
    assert tagsuggest.delete_post(bob, "id:2")


def test_rows_made_through_the_orm_are_learned(ann):
    assert offered(ann, title="Tea", min_score=0) == ["tea"]
    Post.objects.bulk_create([Post(owner=ann, title="Tea")])
    tag = Tag.objects.create(id=tag_id("drinks"), key="drinks")
    PostTag.objects.bulk_create([PostTag(post=Post.objects.get(), tag=tag, spelling="drinks")])
    assert "drinks" in offered(ann, title="Tea")
