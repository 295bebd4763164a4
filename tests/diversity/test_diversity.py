from itertools import count

import pytest

import tagsuggest
from tagsuggest.engine.diversity import DIVERSIFIERS, diversify
from tagsuggest.engine.suggestion import Suggestion
from tests.diversity.views import post, view_of


def ranking(tags):
    return (Suggestion(tag, 1 / place, "") for place, tag in enumerate(tags, start=1))


def shown(name, tags, limit=5, posts=(), **options):
    return " ".join(found.tag for found in diversify(name, ranking(tags.split()), limit, view_of(*posts), **options))


def test_the_default_shows_the_better_of_two_twins_or_synonyms_and_fills_the_list():
    assert shown("default", "blogs film web-design Blog movies webdesign tea rust", 4) == "blogs film web-design tea"


def test_none_changes_nothing():
    assert shown("none", "blog blogs film movie", 3) == "blog blogs film"


@pytest.mark.parametrize("tags", ["software linux", "jazz blues", "c c++ c# .net net"])
def test_the_default_keeps_tags_that_people_want_together(tags):
    assert shown("default", tags) == tags


def test_synonyms_stay_only_for_the_user_who_uses_them_together():
    assert shown("default", "film movie", posts=[post("ann", "item:1", "film movie")]) == "film movie"
    assert shown("default", "film movie", posts=[post("bob", "item:1", "film movie")]) == "film"
    apart = [post("ann", "item:1", "film"), post("ann", "item:2", "movie")]
    assert shown("default", "film movie", posts=apart) == "film"


def test_twins_go_even_when_used_together():
    assert shown("default", "blog blogs", posts=[post("ann", "item:1", "blog blogs")]) == "blog"


@pytest.mark.parametrize("name", ["edc", "gdc"])
class TestThePapersGraph:
    def test_one_general_tag_covers_its_kinds(self, name):
        assert shown(name, "poodle violin tiger animal tea", 4) == "violin animal tea"

    def test_the_threshold_sets_the_edges(self, name):
        assert shown(name, "jazz blues") == "jazz"
        assert shown(name, "jazz blues", threshold=0.9) == "jazz blues"

    def test_other_tags_are_joined_by_the_resources_they_share(self, name):
        posts = [post(user, "item:1", "kubernetes") for user in range(9)] + [post("bob", "item:1", "k8s")]
        assert shown(name, "k8s kubernetes", posts=posts) == "k8s"
        assert shown(name, "k8s kubernetes", posts=posts[-3:]) == "k8s kubernetes"
        assert shown(name, "k8s kubernetes", posts=posts[-5:]) == "k8s"
        private = [sample._replace(public=False) for sample in posts]
        assert shown(name, "k8s kubernetes", posts=private) == "k8s kubernetes"


@pytest.mark.parametrize("name", DIVERSIFIERS)
@pytest.mark.parametrize("limit", [0, 1, 3])
def test_no_candidate_is_read_that_is_not_needed(name, limit):
    ranked = ranking(["k8s", "tea", "violin", "devops"])
    assert len(diversify(name, ranked, limit, view_of())) == limit
    assert len(list(ranked)) == 4 - limit


@pytest.mark.parametrize("name", ["default", "edc", "gdc"])
def test_an_endless_ranking_of_one_meaning_ends(name):
    assert len(diversify(name, ranking("car" if place % 2 else "cars" for place in count()), 3, view_of())) == 1


def test_suggest_diversifies_as_the_call_or_the_site_says(ann, settings):
    for number, tag in enumerate(["recipe", "recipes"] * 3):
        tagsuggest.save_post(ann, f"https://e.test/{number}", title="Lentil soup", tags=[tag])

    def twins(**options):
        found = tagsuggest.suggest(ann, url="https://e.test/new", title="Lentil soup", min_score=0, **options)
        return sum(suggestion.tag.startswith("recipe") for suggestion in found)

    assert [twins(), twins(diversify="edc"), twins(diversify="gdc"), twins(diversify="none")] == [1, 1, 1, 2]
    settings.TAGSUGGEST = {"DIVERSIFY": "none"}
    assert twins() == 2
