"""What every method promises, under every diversifier, through the public functions and a real database."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

import tagsuggest
from tagsuggest.engine.diversity import DIVERSIFIERS
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.methods import METHODS
from tagsuggest.engine.trainers import PARTS_OF_METHOD
from tagsuggest.models import Chunk, Post, TagNeighbour
from tagsuggest.services.drafts import Draft
from tagsuggest.services.live import forget_all
from tagsuggest.services.posts import save_drafts
from tests.methods.support import THEMES

NOW = datetime(2024, 6, 1, tzinfo=UTC)
NEEDS_TOPICS = {name for name in PARTS_OF_METHOD if name != "cooccurrence"}
KNOWN = {"url": "item:baking:3", "title": "Sourdough loaf with a dark crust"}
NEW = {"url": "https://new.test/page", "title": "Sourdough bread: knead the dough"}
TAGS = {tag for tags, _ in THEMES.values() for tag in tags}


def answers(user, **asked):
    """Every method's list under every diversifier, or None where it says that it is not trained."""
    found = {}
    for method in METHODS:
        for diversify in DIVERSIFIERS:
            options = {"method": method, "diversify": diversify, "min_score": 0, "now": NOW, "limit": 8}
            try:
                found[method, diversify] = tagsuggest.suggest(user, **options | asked)
            except tagsuggest.NotTrained:
                found[method, diversify] = None
    return found


def methods_where(condition, found):
    return {method for (method, _), answer in found.items() if condition(answer)}


def offering(tags, found):
    return methods_where(lambda answer: any(each.tag in tags for each in answer or ()), found)


def untrained(found):
    return methods_where(lambda answer: answer is None, found)


@pytest.fixture
def site(fill, ann, bob):
    fill(ann, bob, public=True)
    tagsuggest.retrain()


def test_the_methods_are_those_of_both_papers():
    hybrids = {f"{keyword}+{topic}" for keyword in ("wLM", "tLM") for topic in ("wLDA", "tLDA", "TT", "UTT")}
    assert set(METHODS) == {"default", "wLM", "tLM", "CombLM", "wLDA", "tLDA", "TT", "UTT", "cooccurrence"} | hybrids


def test_an_unknown_method_gets_the_list_of_valid_ones(ann):
    with pytest.raises(tagsuggest.InvalidInput) as error:
        tagsuggest.suggest(ann, method="LDA")
    assert all(name in str(error.value) for name in METHODS)


@pytest.mark.parametrize("asked", [KNOWN, NEW, NEW | {"tags": ["BREAD", "never seen"]}], ids=["known", "new", "chosen"])
def test_answers_are_well_formed_for_known_and_unknown_users(site, ann, make_user, asked):
    for user in (ann, make_user("newcomer"), None):
        for (method, diversify), answer in answers(user, **asked).items():
            if user is ann or method != "cooccurrence" or asked is not NEW:
                assert answer, (method, diversify)
            tags, scores = [tag_id(each.tag) for each in answer], [each.score for each in answer]
            assert len(set(tags)) == len(tags) <= 8
            assert not set(tags) & set(map(tag_id, asked.get("tags", ())))
            assert scores == sorted(scores, reverse=True), method
            assert all(type(score) is float and 0 <= score <= 1 for score in scores), method
            assert all(each.reason and each.is_new == (each.tag not in TAGS) for each in answer), method


def test_nothing_to_go_by_gives_nothing(site, make_user):
    newcomer = make_user("newcomer")
    for asked in ({}, {"url": "item:unknown"}):
        assert methods_where(lambda answer: answer != [], answers(newcomer, **asked)) == set()


def test_odd_text_is_answered(site, ann):
    found = answers(
        ann, url="x" * 6000, title="料理 🍜 \0 \ud800 " + "y" * 400, description="?! 123 " * 5000, limit=100
    )
    assert untrained(found) == set()


@pytest.mark.parametrize("posts", [0, 1])
def test_an_empty_or_tiny_site_says_which_models_it_lacks(ann, posts):
    if posts:
        tagsuggest.save_post(ann, "item:1", title="Rye", tags=["rye"], public=True)
    assert untrained(answers(ann, **NEW)) == NEEDS_TOPICS
    tagsuggest.retrain()
    assert untrained(answers(ann, **NEW)) == NEEDS_TOPICS
    with pytest.raises(tagsuggest.NotTrained, match=r"tLDA.*tagsuggest_retrain.*public posts"):
        tagsuggest.suggest(ann, method="wLM+tLDA")


def test_an_all_private_site_has_every_method_that_needs_no_topics(fill, ann, bob):
    fill(ann, public=False)
    tagsuggest.retrain()
    assert offering(TAGS, answers(ann, **NEW)) == set(METHODS) - NEEDS_TOPICS
    assert methods_where(lambda answer: any(not each.is_new for each in answer or ()), answers(bob, **KNOWN)) == set()


def test_reloading_and_retraining_change_nothing(site, ann):
    before = answers(ann, **KNOWN)
    forget_all()
    assert answers(ann, **KNOWN) == before
    tagsuggest.retrain()
    assert answers(ann, **KNOWN) == before


def test_answers_do_not_depend_on_database_keys_and_scopes_do_not_mix(site, fill, ann, make_user):
    before = answers(ann, **KNOWN)
    second, first = make_user("second"), make_user("first")
    fill(first, second, public=True, scope="copy")
    assert untrained(answers(first, **KNOWN, scope="copy")) == NEEDS_TOPICS
    tagsuggest.retrain(scope="copy")
    assert answers(first, **KNOWN, scope="copy") == before
    assert answers(ann, **KNOWN) == before


def test_private_posts_and_hidden_tags_change_nothing_for_others(site, ann, bob, make_user):
    def seen_by_ann():
        return answers(ann, **KNOWN), answers(ann, **NEW, tags=["biopsy"])

    tagsuggest.save_post(bob, NEW["url"], title="Crumb", tags=["bread"], public=True, created=NOW)
    tagsuggest.retrain()
    before = seen_by_ann()
    save_drafts(
        [Draft(bob.pk, NEW["url"], "Crumb", "", ["bread", "biopsy"], True, NOW, hidden=["biopsy"], notes="loaf")]
    )
    cat = make_user("cat")
    for number in range(6):
        tagsuggest.save_post(cat, f"item:baking:{number}", title="Biopsy sourdough loaf", tags=["biopsy", "bread"])
    assert seen_by_ann() == before
    tagsuggest.retrain()
    assert seen_by_ann() == before


@pytest.mark.parametrize("withdrawal", ["made private", "deleted", "retagged", "user deleted"])
def test_what_is_withdrawn_is_gone_at_once_and_from_storage_after_the_next_run(fill, ann, make_user, withdrawal):
    cat = make_user("cat")
    fill(ann, public=True)
    urls = [f"item:baking:{number}" for number in range(12)]
    for url in urls:
        tagsuggest.save_post(cat, url, title="Biopsy loaf", tags=["biopsy", "bread"], public=True)
    tagsuggest.retrain()
    asked = KNOWN | {"limit": 100, "diversify": "none"}
    assert offering({"biopsy"}, answers(ann, **asked)) == set(METHODS)
    secret = tag_id("biopsy").to_bytes(8, "little")
    assert secret in stored_bytes()

    if withdrawal == "user deleted":
        cat.delete()
    elif withdrawal == "made private":
        Post.objects.filter(owner=cat).update(public=False)
    for url in urls:
        if withdrawal == "deleted":
            tagsuggest.delete_post(cat, url)
        elif withdrawal == "retagged":
            tagsuggest.save_post(cat, url, title="Loaf", tags=["bread"], public=True)
    assert offering({"biopsy"}, answers(ann, **asked)) == set()

    tagsuggest.retrain()
    assert secret not in stored_bytes()
    assert not TagNeighbour.objects.filter(neighbour=tag_id("biopsy")).exists()


def stored_bytes():
    return b"".join(bytes(data) for data in Chunk.objects.order_by("part", "number").values_list("data", flat=True))


def test_after_every_post_is_deleted_no_known_tag_is_offered(site, ann):
    Post.objects.all().delete()
    asked = {"url": KNOWN["url"], "title": "Loaf"}
    assert offering(TAGS, answers(ann, **asked)) == set()
    tagsuggest.retrain()
    assert offering(TAGS, answers(ann, **asked)) == set()


def test_a_new_post_counts_at_once_wherever_no_training_is_needed(site, ann):
    tagsuggest.save_post(ann, "item:rye", title="Pumpernickel", tags=["pumpernickel", "bread"])
    found = answers(ann, url="item:other", title="Pumpernickel", tags=["bread"], limit=100, diversify="none")
    assert offering({"pumpernickel"}, found) == set(METHODS) - {"wLDA", "tLDA", "TT", "UTT"}


def test_a_truncated_model_is_named_and_spoils_only_its_own_methods(site, ann):
    Chunk.objects.update(data=b"cut")
    forget_all()
    assert untrained(answers(ann, **NEW)) == NEEDS_TOPICS
    with pytest.raises(tagsuggest.NotTrained, match="truncated"):
        tagsuggest.suggest(ann, method="TT", **NEW)


def test_the_settings_choose_the_method_and_its_mixing(site, ann, settings):
    expected = tagsuggest.suggest(ann, method="tLM", **KNOWN)
    settings.TAGSUGGEST = {"METHOD": "tLM+TT", "KEYWORD_WEIGHT": 1}
    assert [each.score for each in tagsuggest.suggest(ann, **KNOWN)] == [each.score for each in expected]
    settings.TAGSUGGEST = {"METHOD": "tLM+TT", "AGGREGATION": "noisy-or"}
    assert tagsuggest.suggest(ann, **KNOWN)[0].score > expected[0].score


def test_serving_loads_no_training_library():
    code = (
        "import sys, tagsuggest.engine.recommend, tagsuggest.engine.related, tagsuggest.engine.trainers;"
        "print(sorted({'numba', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
