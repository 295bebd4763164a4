"""Each sampler against its exact posterior, which a corpus of four or five tokens lets us enumerate."""

from collections import Counter
from itertools import product
from math import exp, lgamma

import numpy as np
import pytest

from tagsuggest.engine.topics import kernels
from tagsuggest.engine.topics.bags import Bags
from tagsuggest.engine.topics.gibbs import LdaSampler, TagTopicSampler

ALPHA, BETA, GAMMA = 0.4, 0.3, 0.2
SWEEPS = 20_000


def log_marginal(rows, outcomes, size, prior):
    """log P(outcomes), when each row draws from its own distribution over `size` values, with a Dirichlet prior."""
    cells = sum(lgamma(n + prior) - lgamma(prior) for n in Counter(zip(rows, outcomes, strict=True)).values())
    return cells - sum(lgamma(n + size * prior) - lgamma(size * prior) for n in Counter(rows).values())


def distance(log_posterior, visits):
    """Total variation distance between the exact posterior and the states that the sampler visited."""
    assert set(visits) <= set(log_posterior)
    total = sum(map(exp, log_posterior.values()))
    return sum(abs(exp(value) / total - visits[state] / SWEEPS) for state, value in log_posterior.items()) / 2


def visit(sampler, state):
    visits = Counter()
    for _ in range(SWEEPS):
        sampler.sweep()
        visits[state()] += 1
    return visits


@pytest.mark.parametrize(("documents", "topics"), [([[0, 0, 1], [1, 2]], 2), ([[0, 1], [0]], 5)])
def test_lda_samples_its_posterior(documents, topics):
    bags = Bags.of(documents, 3)
    words, owners = bags.terms.tolist(), bags.bag_of_token.tolist()

    def posterior(alpha):
        return {
            z: log_marginal(owners, z, topics, alpha) + log_marginal(z, words, 3, BETA)
            for z in product(range(topics), repeat=len(words))
        }

    sampler = LdaSampler(bags, topics, ALPHA, BETA, seed=1)
    visits = visit(sampler, lambda: tuple(sampler.assigned.tolist()))
    assert distance(posterior(ALPHA), visits) < 0.04
    assert distance(posterior(ALPHA * 3), visits) > 0.08


@pytest.mark.parametrize("users", [[0, 0], [0, 1]], ids=["TT", "UTT"])
def test_tag_topic_models_sample_their_posteriors(users):
    posts, tags = Bags.of([[0, 1], [0, 2]], 3), [[0, 1], [1]]
    words, post_of_token = posts.terms.tolist(), posts.bag_of_token.tolist()

    def posterior(with_users):
        return {
            (x, z): log_marginal(x, z, 2, ALPHA)
            + log_marginal(z, words, 3, BETA)
            + (log_marginal(z, post_of_token, 2, GAMMA) if with_users else 0)
            for x in product(*(tags[post] for post in post_of_token))
            for z in product(range(2), repeat=len(words))
        }

    sampler = TagTopicSampler(posts, Bags.of(tags, 2), np.array(users), 2, ALPHA, BETA, GAMMA, seed=1)
    visits = visit(sampler, lambda: (tuple(sampler.credited.tolist()), tuple(sampler.assigned.tolist())))
    is_utt = users == [0, 1]
    assert distance(posterior(is_utt), visits) < 0.04
    assert distance(posterior(not is_utt), visits) > 0.08


@pytest.mark.parametrize("topics", [1, 7, 8, 33])
def test_sparse_lists_stay_equal_to_a_recount(topics):
    random = np.random.default_rng(topics)
    words = Bags.of([random.zipf(1.5, random.integers(0, 30)) % 40 for _ in range(60)], 45)
    tags = Bags.of([random.permutation(60)[: random.integers(1, 60)] for _ in range(60)], 60)
    tag_topic = TagTopicSampler(words, tags, random.integers(5, size=60), topics, 0.5, 0.5, 0.1, seed=0)
    for sampler in (LdaSampler(words, topics, 0.5, 0.5, seed=0), tag_topic):
        for _ in range(30):
            sampler.sweep()
        lists = sampler.lists
        for word, counts in enumerate(sampler.word_counts()):
            slots = slice(lists.first[word], lists.end[word])
            assert sorted(zip(lists.topics[slots], lists.counts[slots], strict=True)) == [
                (topic, count) for topic, count in enumerate(counts) if count
            ]
        assert (sampler.sizes == np.bincount(sampler.assigned, minlength=topics)).all()
    assert (tag_topic.credits.tag_topics[:, :topics] == tag_topic.tag_counts()).all()
    assert (tag_topic.credits.user_topics[:, :topics] == tag_topic.user_counts()).all()


def test_a_draw_rounded_past_the_last_topic_never_lands_in_the_padding():
    assert kernels.pick_weighted(np.array([1.0, 1, 1, 0, 0, 0, 0, 0]), 3.0000001) == 2


def test_kernels_compile_where_no_cache_can_be_written():
    namespace = {}
    exec("def double(x): return 2 * x", namespace)  # With no source file, numba finds no place for its cache.
    assert kernels.compiled(namespace["double"])(21) == 42
