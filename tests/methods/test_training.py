from random import Random

import numpy as np
import pytest

from tagsuggest.engine import cooccurrence
from tagsuggest.engine.hybrid import METHODS
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.packing import pack
from tagsuggest.engine.topics import corpus
from tagsuggest.engine.trainers import PARTS_OF_METHOD, TRAINERS, Options, TooFewPosts, perplexities
from tagsuggest.errors import InvalidInput
from tests.methods.support import THEMES, ask, no_progress, post, scores, themed_posts, view_of

TOPIC_MODELS = ["wLDA", "tLDA", "TT", "UTT"]
QUICK = Options(sweeps=50)
OWNERS = {theme: number for number, theme in enumerate(THEMES, 1)}
POSTS = [post(url, title, " ".join(tags), OWNERS[theme]) for theme, url, title, tags in themed_posts(Random(0), 40)]


def train(name, entries=POSTS, options=QUICK):
    return TRAINERS[name](entries, options, no_progress)


def planted(topics, resources, posts_on_each, terms=8):
    """Each resource mixes two topics. A post on it draws one, and then that topic's words, tag and user."""
    random = Random(1)
    entries = []
    for number in range(resources):
        for topic in random.choices(random.sample(range(topics), 2), [3, 1], k=posts_on_each):
            tag, *words = (f"t{topic}x{random.randrange(terms)}" for _ in range(5))
            entries.append(post(f"id:{number}", " ".join(words), tag, owner=topic))
    return entries


@pytest.mark.parametrize("name", TOPIC_MODELS)
def test_planted_topics_are_recovered(name):
    model = train(name, planted(4, 200, 12, terms=2), Options(sweeps=300))  # Eight terms carry four topics.
    rows = [model["ids"].searchsorted([tag_id(f"t{topic}x{term}") for term in range(2)]) for topic in range(4)]
    mass = np.array([model["phi"][of_topic].sum(axis=0) for of_topic in rows])
    assert mass.shape == (4, 4)
    assert sorted(mass.argmax(axis=1)) == [0, 1, 2, 3]
    assert mass.max(axis=1).min() > 0.9


@pytest.mark.parametrize("name", TOPIC_MODELS)
@pytest.mark.parametrize("theme", THEMES)
def test_a_small_site_gets_fewer_topics_that_still_find_the_theme(name, theme):
    model = train(name, options=Options())
    assert 2 <= model["phi"].shape[1] < 10
    tags, words = THEMES[theme]
    text = words if name != "tLDA" else tags
    found = scores(METHODS[name], ask(title=" ".join(text)), view_of(POSTS, models={name: model}))
    assert set(list(found)[:3]) <= {*tags, *words}


def test_utt_leans_to_the_users_own_theme():
    view = view_of(POSTS, models={"UTT": train("UTT")})
    for theme, view.owner in OWNERS.items():
        assert next(METHODS["UTT"](ask(title="unknown"), view)).tag in THEMES[theme][0]


def test_enough_data_gets_the_papers_defaults():
    model = train("wLDA", planted(40, 1000, 10), Options(sweeps=1))
    assert (model["phi"].shape[1], model["alpha"].item(), Options().sweeps) == (100, 0.5, 1000)
    assert model["phi"].sum(axis=0) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", TOPIC_MODELS)
def test_a_seed_repeats_the_model(name):
    assert pack(train(name)) == pack(train(name))
    assert pack(train(name)) != pack(train(name, options=Options(sweeps=50, seed=1)))


def test_utt_depends_neither_on_users_keys_nor_on_the_order_of_identical_posts():
    def models(first, second):
        entries = [entry._replace(owner=first if entry.owner == 1 else second) for entry in POSTS]
        twins = [POSTS[0]._replace(owner=owner) for owner in sorted((first, second))]
        model = train("UTT", entries + twins)
        return pack(model | {"owners": model["owners"] == first})

    assert models(5, 7) == models(9, 2)


def test_what_occurs_fewer_than_three_times_is_dropped():
    entries = POSTS + [post("id:x", "twice thrice", "twice thrice")] * 2 + [post("id:y", "thrice", "thrice")]
    for name, key in [("wLDA", "ids"), ("tLDA", "ids"), ("TT", "ids"), ("TT", "tag_ids")]:
        ids = train(name, entries)[key]
        assert tag_id("thrice") in ids
        assert tag_id("twice") not in ids


@pytest.mark.parametrize("name", TOPIC_MODELS)
@pytest.mark.parametrize(
    "entries",
    [[], POSTS[:1], [post(f"id:{number}") for number in range(20)], [post(f"id:{n}", "one", "one") for n in range(20)]],
    ids=["none", "one", "blank", "one term"],
)
def test_too_few_posts(name, entries):
    with pytest.raises(TooFewPosts, match="Too few public posts"):
        train(name, entries)


def test_posts_without_a_url_are_separate_resources():
    assert len(corpus.by_resource([post("", tags="a"), post("", tags="b")], corpus.tags_of)) == 2
    assert (
        len(corpus.by_resource([post("http://e.test/", tags="a"), post("https://e.test", tags="b")], corpus.tags_of))
        == 1
    )


def test_a_large_site_trains_on_its_newest_posts_and_commonest_terms(monkeypatch):
    monkeypatch.setattr(corpus, "MOST_TOKENS", 200)
    monkeypatch.setattr(corpus, "MOST_TERMS", 10)
    model = train("wLDA", [post(f"id:{number}", "ancient") for number in range(500)] + POSTS)
    assert len(model["ids"]) == 10
    assert model["sizes"].sum() <= 200
    assert tag_id("ancient") not in model["ids"]


@pytest.mark.parametrize("name", TRAINERS)
def test_progress_runs_to_the_end(name):
    steps = []
    TRAINERS[name](POSTS, QUICK, lambda *step: steps.append(step))
    assert steps == sorted(steps)
    assert steps[-1][0] == steps[-1][1]


def test_perplexity_prefers_enough_topics_for_what_was_planted():
    steps = []
    curve = perplexities(planted(50, 1200, 5), Options(sweeps=60), lambda *step: steps.append(step))
    assert list(curve) == [20, 50, 77]  # as many as 24,000 tokens carry
    assert curve[20] > min(curve.values()) * 1.1
    assert steps == [(done, 180) for done in range(1, 181)]


def test_perplexity_uses_tags_where_there_is_no_text_and_needs_posts():
    assert list(perplexities([entry._replace(title="") for entry in POSTS], QUICK, no_progress)) == [6]
    with pytest.raises(TooFewPosts):
        perplexities(POSTS[:9], QUICK, no_progress)


def test_the_sparse_matrix_equals_the_dense_product(monkeypatch):
    monkeypatch.setattr(cooccurrence, "_ROWS_AT_ONCE", 7)
    random = Random(2)
    entries = [
        post(f"id:{random.randrange(30)}", tags=" ".join(random.sample("abcdefghijklmnopqrst", 2))) for _ in range(80)
    ]
    model = train("cooccurrence", entries)
    tagged = np.zeros((len(model["ids"]), 30), int)
    for entry in entries:
        tagged[model["ids"].searchsorted([tag_id(tag) for tag in entry.tags]), int(entry.url[3:])] = 1
    product = tagged @ tagged.T
    np.fill_diagonal(product, 0)
    for tag, row in zip(model["ids"], product, strict=True):
        expected = sorted((-count, other) for other, count in zip(model["ids"], row, strict=True) if count)
        assert [(-n, other) for first, other, n in cooccurrence.strongest_pairs(model, 5) if first == tag] == expected[
            :5
        ]


def test_every_part_that_a_method_needs_has_a_trainer():
    assert {part for parts in PARTS_OF_METHOD.values() for part in parts} == set(TRAINERS)


@pytest.mark.parametrize("fields", [{"topics": 1}, {"topics": 70_000}, {"sweeps": 0}, {"seed": -1}, {"topics": "9"}])
def test_bad_options_are_refused(fields):
    with pytest.raises(InvalidInput, match="must be a whole number"):
        Options(**fields)
