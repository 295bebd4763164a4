"""Each equation against a case small enough to work out on paper."""

from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tagsuggest.engine import cooccurrence
from tagsuggest.engine.hybrid import METHODS
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.mixing import Mixing, noisy_or, weighted_sum
from tagsuggest.engine.resource import clean_words
from tagsuggest.engine.scores import Scores, aligned
from tagsuggest.engine.topics.bags import Bags
from tagsuggest.engine.topics.fitting import Options, held_out_perplexity
from tagsuggest.engine.topics.inference import fold_in, symmetric_kl
from tagsuggest.errors import InvalidInput
from tests.methods.support import ASKER, OTHER, ask, no_progress, post, scores, view_of

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)

# The index holds 9 terms: 3 resources and 6 words, of which tea is 2 and pot 1. Of 5 tags, tea is 3 and the others 1.
POSTS = [
    post("id:1", "tea pot", "tea china"),
    post("id:2", "tea leaf", "tea", ASKER),
    post("id:3", "cup mug", "tea cup"),
]


def table(rows):
    """A model's ids and matrix, from each name's row."""
    names = sorted(rows, key=tag_id)
    return np.array([tag_id(name) for name in names]), np.array([rows[name] for name in names], np.float32)


def lda(rows, alpha=0.5):
    return dict(zip(("ids", "phi"), table(rows), strict=True), alpha=np.array([alpha]))


# The topics share no term, so a fold-in is exact: theta is (count + alpha) / (length + 2 alpha).
LDA = lda({"tea": [0.75, 0], "china": [0.25, 0], "cup": [0, 1]})


def tag_topic_model():
    tag_ids, rows = table({"tea": [0.75, 0.25, 0.6], "cup": [0.25, 0.75, 0.4]})
    return lda({"leaf": [0.8, 0.2], "mug": [0.2, 0.8]}) | {
        "tag_ids": tag_ids,
        "theta": rows[:, :2],
        "tag_prior": rows[:, 2],
        "owners": np.array([OTHER, ASKER]),
        "psi": np.array([[0.8, 0.2], [0.2, 0.8]], np.float32),
    }


def test_clean_up():
    assert clean_words("The 3 Ways: how I use C++ and AI", "in 2024, it's Go!") == [
        "ways",
        "use",
        "c++",
        "ai",
        "it",
        "go",
    ]


def test_wlm_smooths_the_posts_on_the_resource_and_the_submitted_text():
    # The document is: tea pot, tea kettle.
    found = list(METHODS["wLM"](ask("id:1", "Tea kettle"), view_of(POSTS)))
    assert [(each.tag, each.score, each.is_new) for each in found] == [
        ("tea", approx(4 / 14 * 2 / 4 + 10 / 14 * 2 / 9), False),
        ("pot", approx(4 / 14 * 1 / 4 + 10 / 14 * 1 / 9), True),
        ("kettle", approx(4 / 14 * 1 / 4), True),
    ]


def test_tlm():
    assert scores(METHODS["tLM"], ask("id:1"), view_of(POSTS)) == approx(
        {"tea": 2 / 12 * 1 / 2 + 10 / 12 * 3 / 5, "china": 2 / 12 * 1 / 2 + 10 / 12 * 1 / 5, "cup": 10 / 12 * 1 / 5}
    )


def test_comblm_multiplies_over_words_that_are_tags():
    expected = {"tea": (1 + 10 * 2 / 9) / 12 * (1 + 10 * 3 / 5) / 12}
    assert scores(METHODS["CombLM"], ask("id:1"), view_of(POSTS)) == approx(expected)


@pytest.mark.parametrize("method", ["wLM", "tLM", "CombLM"])
def test_language_models_count_each_visible_post_once_whether_public_or_private(method):
    query = ask("id:1", "leaf")
    expected = scores(METHODS[method], query, view_of(POSTS))
    assert scores(METHODS[method], query, view_of(private=POSTS)) == approx(expected)
    assert scores(METHODS[method], query, view_of(POSTS[1:], private=POSTS[:1])) == approx(expected)


def test_wlda_folds_in_the_words():
    theta = (2.5 / 4, 1.5 / 4)
    assert scores(METHODS["wLDA"], ask(title="tea tea cup unknown"), view_of(POSTS, models={"wLDA": LDA})) == approx(
        {"tea": 0.75 * theta[0], "china": 0.25 * theta[0], "cup": theta[1]}
    )


@pytest.mark.parametrize(
    ("query", "first_topic"),
    [(ask("id:1", "cup"), 2.5 / 3), (ask("id:9", "cup"), 0.5 / 2), (ask("id:9", "cup cup", "china"), 1.5 / 4)],
    ids=["the resource's tags", "else words that are tags", "with the chosen tags"],
)
def test_tlda_folds_in(query, first_topic):
    found = scores(METHODS["tLDA"], query, view_of(POSTS, models={"tLDA": LDA}))
    assert (found["tea"], found["cup"]) == approx((0.75 * first_topic, 1 - first_topic))


def test_fold_in_reaches_the_fixed_point_of_em():
    # With x for theta[0]: x = (2x / (2x + (1 - x)) + 1/2) / 2, so 4x² - x - 1 = 0.
    theta = fold_in(np.array([[0.2, 0.1]]), np.array([1]), np.array([1]), total=3, alpha=0.5)
    assert theta[:, 0] == approx([0.5, (1 + 17**0.5) / 8, 0.5], abs=1e-4)


def test_tt_is_bayes_rule_over_equation_9():
    view = view_of(POSTS, models={"TT": tag_topic_model()})
    # P(leaf | tea) = 0.8 × 0.75 + 0.2 × 0.25 = 0.65 = P(mug | cup), and the other two are 0.35.
    given_leaf = 0.6 * 0.65 / (0.6 * 0.65 + 0.4 * 0.35)
    given_mug = 0.6 * 0.35 / (0.6 * 0.35 + 0.4 * 0.65)
    tea = (2 * given_leaf + given_mug) / 3
    assert scores(METHODS["TT"], ask(title="leaf leaf mug"), view) == approx({"tea": tea, "cup": 1 - tea})
    assert scores(METHODS["TT"], ask(title="unknown"), view) == approx({"tea": 0.6, "cup": 0.4})


def test_utt_adds_the_user_and_drops_an_unknown_one():
    view = view_of(POSTS, models={"TT": tag_topic_model(), "UTT": tag_topic_model()})
    # P(mug, asker | tea) = 0.04 × 0.75 + 0.64 × 0.25 = 0.19, and P(mug, asker | cup) = 0.49.
    tea = 0.6 * 0.19 / (0.6 * 0.19 + 0.4 * 0.49)
    assert scores(METHODS["UTT"], ask(title="mug"), view) == approx({"tea": tea, "cup": 1 - tea})
    view.owner = 33
    assert scores(METHODS["UTT"], ask(title="mug"), view) == scores(METHODS["TT"], ask(title="mug"), view)


@pytest.mark.parametrize("keyword", ["wLM", "tLM"])
@pytest.mark.parametrize("topic", ["wLDA", "tLDA", "TT", "UTT"])
@pytest.mark.parametrize(
    ("mixing", "rule"),
    [
        (Mixing(), lambda a, b: 0.15 * a + 0.85 * b),
        (Mixing(keyword_weight=0.5), lambda a, b: (a + b) / 2),
        (Mixing("noisy-or"), lambda a, b: 1 - (1 - a) * (1 - b)),
    ],
    ids=["default", "halves", "noisy-or"],
)
def test_hybrids(keyword, topic, mixing, rule):
    models = {"wLDA": LDA, "tLDA": LDA, "TT": tag_topic_model(), "UTT": tag_topic_model()}
    view, query = view_of(POSTS, models=models, mixing=mixing), ask("id:1", "mug")
    first, second = (scores(METHODS[name], query, view) for name in (keyword, topic))
    expected = {tag: rule(first.get(tag, 0), second.get(tag, 0)) for tag in first | second}
    assert scores(METHODS[f"{keyword}+{topic}"], query, view) == approx(expected)


@seeded
@given(*[st.floats(0, 1)] * 4)
def test_the_axioms(a, b, c, weight):
    assert noisy_or(a, 0, weight) == noisy_or(0, a, weight) == a
    low, high = sorted((b, c))
    for rule in (noisy_or, weighted_sum):
        assert 0 <= rule(a, b, weight) <= 1
        assert rule(a, high, weight) >= rule(a, low, weight)
        assert rule(high, a, weight) >= rule(low, a, weight) - 1e-15


def test_equation_12_breaks_axiom_1():
    assert (weighted_sum(0.4, 0, 0.15), weighted_sum(0, 0.4, 0.15)) == approx((0.06, 0.34))


@pytest.mark.parametrize("fields", [{"aggregation": "max"}, {"keyword_weight": 2}, {"local_weight": "half"}])
def test_bad_mixing_is_refused(fields):
    with pytest.raises(InvalidInput, match=repr(*fields.values())):
        Mixing(**fields)


def test_symmetric_kl():
    distances = symmetric_kl(np.array([0.5, 0.5]), np.array([[0.5, 0.5], [0.25, 0.75]]))
    assert distances == approx([0, 0.5 * log(2) + 0.25 * log(1 / 2) + 0.5 * log(2 / 3) + 0.75 * log(3 / 2)])


def test_perplexity_predicts_the_tokens_that_were_not_folded_in():
    model = {"phi": np.array([[0.75, 0], [0.25, 0], [0, 1]]), "alpha": np.array([0.5])}
    # Tokens 0 and 0 are seen, so theta is (5/6, 1/6). Tokens 1 and 2 are predicted.
    assert held_out_perplexity(model, Bags.of([[0, 1, 0, 2]], 3)) == approx((0.25 * 5 / 6 * 1 / 6) ** -0.5)


def test_local_cooccurrence_on_the_papers_table_2():
    items = ["t1 t3 t4 t5 t6", "t2 t4 t5 t7", "t1 t2 t3 t4", "t1 t3 t4"]
    view = view_of(private=[post(f"id:{number}", tags=tags) for number, tags in enumerate(items)])
    # Of 16 uses of 7 tags, t1 has 3 and meets 6 tags, and t7 has 1 and meets 4.
    t1, t7 = 3 / 16 * log(7 / 7 + 1), 1 / 16 * log(7 / 5 + 1)
    expected = {"t2": t1 + t7, "t3": 3 * t1, "t4": 3 * t1 + t7, "t5": t1 + t7, "t6": t1}
    found = cooccurrence.local_relevance(view.own, np.sort([tag_id("t1"), tag_id("t7")]))
    assert dict(found.best_first()) == approx({tag_id(tag): value for tag, value in expected.items()})


SHARED = [post("id:1", tags="a b"), post("id:1", tags="a b"), post("id:1", tags="c"), post("id:2", tags="a c")]
SHARED += [post("id:3", tags="d")]


def cooccurrence_view(private, **fields):
    return view_of(SHARED, private, {"cooccurrence": cooccurrence.fit(SHARED, Options(), no_progress)}, **fields)


def test_global_cooccurrence_counts_resources_and_not_posts():
    weight = 3 / 8 * log(4 / 4 + 1)
    found = cooccurrence.global_relevance(cooccurrence_view([]), np.array([tag_id("a")]))
    assert dict(found.best_first()) == approx({tag_id("b"): weight, tag_id("c"): 2 * weight})


@pytest.mark.parametrize("u", [0.5, 0.2])
def test_cooccurrence_scales_each_side_before_mixing(u):
    view = cooccurrence_view([post("id:4", tags="a b e"), post("id:5", tags="a e")], mixing=Mixing(local_weight=u))
    assert scores(cooccurrence.rank, ask(tags="a"), view) == approx({"b": u / 2 + (1 - u) / 2, "c": 1 - u, "e": u})


def test_cooccurrence_starts_from_the_chosen_tags_else_the_resources_else_the_askers():
    view = cooccurrence_view([post("id:4", tags="x y"), post("id:2", tags="b")])
    assert scores(cooccurrence.rank, ask("id:1", tags="x"), view).keys() == {"y"}
    assert scores(cooccurrence.rank, ask("id:1"), view).keys() == {"a", "b", "c"}
    assert scores(cooccurrence.rank, ask("id:2"), view).keys() == {"a", "c"}  # the asker gave it b
    assert scores(cooccurrence.rank, ask("id:9"), view).keys() == {"x", "y", "a", "c"}


@seeded
@given(*[st.dictionaries(st.integers(0, 40), st.integers(0, 3))] * 2)
def test_aligning_scores(first, second):
    ids, of_first, of_second = aligned(Scores.of(first), Scores.of(second))
    assert list(zip(ids, of_first, of_second, strict=True)) == [
        (key, first.get(key, 0), second.get(key, 0)) for key in sorted(first | second)
    ]


@pytest.mark.parametrize("levels", [1, 2, 30, 10_000])
def test_lazy_sorting_equals_a_full_sort(levels):
    values = dict(enumerate(np.random.default_rng(0).integers(levels, size=1500).tolist()))
    expected = sorted(((key, value) for key, value in values.items() if value), key=lambda item: -item[1])
    assert list(Scores.of(values).best_first()) == expected
