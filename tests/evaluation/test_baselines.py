import numpy as np
import pytest

from tagsuggest.engine.baselines.base import Sizes, Tagging
from tagsuggest.engine.baselines.counts import BaseLevelLearning, MostPopular, ResourcePopular, UserAndResource
from tagsuggest.engine.baselines.folkrank import AdaptedPageRank, FolkRank
from tagsuggest.engine.baselines.pitf import PITF

EXACT = [MostPopular, ResourcePopular, UserAndResource, BaseLevelLearning, AdaptedPageRank, FolkRank]
PAST = [
    Tagging(user=0, resource=0, tags=(0, 1), time=1),
    Tagging(user=0, resource=1, tags=(0,), time=1),
    Tagging(user=0, resource=2, tags=(2,), time=97),
    Tagging(user=1, resource=3, tags=(1, 3), time=98),
    Tagging(user=2, resource=3, tags=(3,), time=99),
    Tagging(user=2, resource=1, tags=(3,), time=99),
]
# One user, resource and tag more than the past has.
SIZES = Sizes(users=4, resources=5, tags=5)


def scores(baseline, past=PAST):
    return dict(baseline(past, SIZES).rank(user=0, resource=3, now=100, limit=10))


def test_counts_by_hand():
    assert scores(MostPopular) == {3: 3, 0: 2, 1: 2, 2: 1}
    assert scores(ResourcePopular) == {3: 2, 1: 1}
    assert scores(UserAndResource) == pytest.approx({0: 2 / 8, 1: 1 / 8 + 1 / 6, 2: 1 / 8, 3: 2 / 6})


def test_bll_by_hand():
    # Uses 99 seconds old weigh 0.1, and the one 3 seconds old weighs 0.5.
    assert scores(BaseLevelLearning) == pytest.approx({0: 0.2 / 1.6, 1: 0.1 / 1.6 + 1 / 6, 2: 0.5 / 1.6, 3: 2 / 6})


def test_pagerank_and_folkrank_approach_the_solved_equation():
    edges = np.zeros((11, 11))
    for post in PAST:
        for tag in post.tags:
            nodes = [tag, 4 + post.user, 7 + post.resource]
            edges[np.ix_(nodes, nodes)] += 1 - np.eye(3)

    def solved(preference):
        return np.linalg.solve(np.eye(11) - 0.7 * edges / edges.sum(axis=0), 0.3 * np.array(preference))[:4]

    preferred = solved([1 / 4] * 4 + [4 / 6, 1 / 6, 1 / 6] + [1 / 8, 1 / 8, 1 / 8, 5 / 8])
    plain = solved([1 / 4] * 4 + [1 / 3] * 3 + [1 / 4] * 4)
    assert scores(AdaptedPageRank) == pytest.approx(dict(enumerate(preferred)), abs=1e-3)
    assert scores(FolkRank) == pytest.approx(dict(enumerate(preferred - plain)), abs=1e-3)


@pytest.mark.parametrize("baseline", EXACT)
def test_learning_post_by_post_equals_fitting_at_once(baseline):
    learner = baseline(PAST[:2], SIZES)
    for post in PAST[2:]:
        learner.learn(post)
    assert dict(learner.rank(0, 3, 100, 10)) == pytest.approx(scores(baseline), abs=1e-6)


@pytest.mark.parametrize("baseline", [*EXACT, PITF])
def test_no_tag_is_offered_before_it_is_seen(baseline):
    assert scores(baseline, past=[]) == {}
    assert 4 not in scores(baseline)
    assert 4 not in dict(baseline(PAST, SIZES).rank(user=3, resource=4, now=100, limit=10))


def test_pitf_joins_a_users_habit_to_a_resources_tag_and_repeats_from_a_seed():
    past = [Tagging(user, item, (user, 6 + item), 0) for user in range(6) for item in range(6) if user != item]
    ranking = PITF(past, Sizes(6, 6, 12), seed=3).rank(user=2, resource=2, now=0, limit=2)
    assert {tag for tag, _ in ranking} == {2, 8}
    assert PITF(past, Sizes(6, 6, 12), seed=3).rank(user=2, resource=2, now=0, limit=2) == ranking
