import random
from collections import Counter, defaultdict
from itertools import combinations

import pytest

import tagsuggest
from tagsuggest.engine.similarity import Similarity
from tests.diversity.views import post, view_of


def test_eq_6_by_hand_in_its_larger_direction():
    similarity = Similarity(
        view_of(
            post("ann", "item:1", "k8s kubernetes"),
            post("bob", "item:1", "kubernetes devops"),
            post("ann", "item:2", "k8s"),
            post("bob", "item:3", "kubernetes"),
        ).public
    )
    # Half of k8s's uses are on item 1, where kubernetes has 2 of 4. The other way it is 2/3 of 1/4.
    assert similarity("k8s", "kubernetes") == similarity("kubernetes", "k8s") == pytest.approx(1 / 4)


@pytest.mark.parametrize("seed", range(5))
def test_eq_6_equals_the_printed_sum_on_random_sites(seed):
    draw = random.Random(seed)
    tags = [f"t{number}x" for number in range(6)]
    posts = [post(n, f"item:{draw.randrange(8)}", " ".join(draw.sample(tags, draw.randint(1, 3)))) for n in range(40)]
    uses = defaultdict(Counter)
    for sample in posts:
        uses[sample.entry.url].update(sample.entry.tags)
    total = sum(uses.values(), Counter())

    def printed(first, second):
        return sum(on[first] / on.total() * on[second] / total[second] for on in uses.values())

    index = view_of(*posts).public
    similarity = Similarity(index)
    for first, second in combinations(tags, 2):
        value = similarity(first, second)
        assert value == pytest.approx(max(printed(first, second), printed(second, first)))
        assert Similarity(index, floor=value)(first, second) == value


def test_posts_without_a_url_are_each_their_own_resource():
    view = view_of(post("ann", "", "k8s kubernetes"), post("bob", "", "devops"))
    assert Similarity(view.public)("k8s", "kubernetes") == 0.5
    assert Similarity(view.public)("k8s", "devops") == 0


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("Car", "automobiles", 1), ("K8s", "k8s", 1), ("k8s", "car", 0), ("", "", 0), ("rooster", "voyage", 0)],
)
def test_the_public_function_on_an_empty_site(first, second, expected):
    assert tagsuggest.similarity(first, second) == expected


def test_the_public_function_follows_public_posts_of_its_scope_at_once(ann):
    tagsuggest.save_post(ann, "item:1", tags=["k8s", "kubernetes"])
    assert tagsuggest.similarity("k8s", "kubernetes") == 0
    tagsuggest.save_post(ann, "item:1", tags=["k8s", "kubernetes"], public=True)
    assert tagsuggest.similarity("k8s", "kubernetes") == 0.5
    assert tagsuggest.similarity("k8s", "kubernetes", scope="other") == 0
    tagsuggest.delete_post(ann, "item:1")
    assert tagsuggest.similarity("k8s", "kubernetes") == 0


def test_a_tag_that_is_no_string_is_refused():
    with pytest.raises(tagsuggest.InvalidInput, match="must be a string"):
        tagsuggest.similarity(3, "car")
