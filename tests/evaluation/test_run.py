import random
from datetime import UTC, datetime

import pytest

import tagsuggest
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import owner_id
from tagsuggest.engine.memory import MemorySite, Sample
from tagsuggest.engine.recommend import recommend
from tagsuggest.engine.view import Query
from tagsuggest.evaluation.contestants import BASELINES
from tagsuggest.evaluation.protocols import last_post_out, replay
from tagsuggest.evaluation.run import Plan, evaluate, named_diversifiers
from tests.diversity.views import post


def f1_of(evaluation):
    return {result.method: result.by_k[evaluation.k]["f1"].value for result in evaluation.results}


def test_replay_tests_the_last_fifth_up_to_a_limit():
    history = list(range(100))
    assert replay(history) == (history[:80], history[80:], True)
    assert replay(history, 7) == (history[:93], history[93:], True)


def test_last_post_out_holds_out_each_users_newest():
    history = [post(user, f"item:{number}", "tea") for number, user in enumerate("abacbd")]
    assert last_post_out(history) == (history[:2], history[2:], False)
    assert [sample.entry.url for sample in last_post_out(history, 2).tests] == ["item:2", "item:4"]
    assert len(last_post_out(history, 2).past) == 4


@pytest.mark.parametrize("protocol", ["replay", "last-post-out"])
def test_nobody_sees_a_test_posts_tags_before_predicting_them(protocol):
    history = [post(number % 4, "item:1", f"only{number}x", time=number) for number in range(20)]
    methods = ["default", "tLM", "cooccurrence", *BASELINES]
    evaluation = evaluate(history, Plan(methods, protocol=protocol, k=30, other_cutoffs=()))
    assert f1_of(evaluation) == dict.fromkeys(methods, 0)


def test_replay_learns_from_each_test_post_and_last_post_out_does_not():
    history = [post(user, "item:old", f"old{number}x") for number, user in enumerate("ab" * 4)]
    history += [post(user, "item:new", "violin", time=2) for user in "ab"]
    plan = {"methods": ["tLM", "MP_r"], "k": 1}
    assert f1_of(evaluate(history, Plan(**plan))) == {"tLM": 0.5, "MP_r": 0.5}
    assert f1_of(evaluate(history, Plan(**plan, protocol="last-post-out"))) == {"tLM": 0, "MP_r": 0}


def test_groups_by_url_and_history():
    history = [post("ann", f"item:{number}", "tea", public=number != 1) for number in range(12)]
    history += [post("bob", "item:0", "tea"), post("bob", "item:1", "violin"), post("ann", "item:99", "violin")]
    evaluation = evaluate(history, Plan(["MP"], k=1))
    assert evaluation.groups == {"New URL": 2, "Known URL": 1, "No history": 1, "1-9 posts": 1, "10-99 posts": 1}
    hit_rates = {group: summary["hit_rate"].value for group, summary in evaluation.results[0].by_group.items()}
    assert hit_rates == {"New URL": 0, "Known URL": 1, "No history": 1, "1-9 posts": 0, "10-99 posts": 0}


def test_diversifying_raises_aild_and_gives_up_some_score():
    history = [post(number, "item:1", "car automobile tea" if number % 2 else "car automobile") for number in range(10)]
    plain, diverse = evaluate(history, Plan(["tLM"], named_diversifiers("none", "edc"), k=2)).results
    assert plain.by_k[2]["aild"].value == 0 < diverse.by_k[2]["aild"].value
    assert plain.by_k[2]["score_ndcg"].value == 1 > diverse.by_k[2]["score_ndcg"].value


def test_a_method_that_cannot_be_trained_is_skipped_with_its_reason():
    history = [post("ann", f"item:{number}", "tea", public=False) for number in range(10)]
    evaluation = evaluate(history, Plan(["tLDA", "default"]))
    assert list(f1_of(evaluation)) == ["default"]
    assert "public" in evaluation.skipped["tLDA"]


@pytest.mark.parametrize("method", ["default", "wLM", "tLM"])
def test_the_site_in_memory_answers_as_the_real_one_does(ann, bob, method):
    draw = random.Random(1)
    words = ["tea", "violin", "garden", "train", "chess", "bread"]
    site = MemorySite([])
    for number, (user, page) in enumerate(draw.sample([(user, page) for user in (ann, bob) for page in range(12)], 20)):
        text = {"url": f"https://e.test/{page}", "title": " ".join(draw.sample(words, 2))}
        now, tags, public = datetime(2024, 1, 1 + number, tzinfo=UTC), draw.sample(words, 2), draw.random() < 0.6
        real = tagsuggest.suggest(user, **text, now=now, min_score=0, method=method)
        query = Query(*text.values(), "", (), now.timestamp())
        ours = recommend(query, site.view(owner_id(user.pk)), method=method, limit=5)
        assert {found.tag: found.score for found in ours} == pytest.approx(
            {found.tag: found.score for found in real}, abs=1e-5
        )
        tagsuggest.save_post(user, **text, tags=tags, public=public, created=now)
        site.save(Sample(Entry(owner_id(user.pk), *text.values(), "", tags, now.timestamp()), public))
