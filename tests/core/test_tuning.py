"""Site tuning, and the encoder."""

import io
import random
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from django.core.management import call_command

import tagsuggest
from tagsuggest.engine.default import tuning
from tagsuggest.engine.default.classifier import classify
from tagsuggest.engine.default.ranker import shipped_ranker
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.page import read_page
from tagsuggest.models import UNDATED, Post, Vector
from tagsuggest.services.drafts import Draft
from tagsuggest.services.live import forget_all
from tagsuggest.services.posts import save_drafts
from tagsuggest.services.snapshots import publish_index, serving
from tagsuggest.training.status import findings

START = datetime(2024, 1, 1, tzinfo=UTC)
ENCODER = "Xenova/all-MiniLM-L6-v2"
QUICK = {"SWEEPS": 1, "TOPICS": 2}


def contrary_site(user):
    """Each post's one tag is the last of its title's eight new words, which no shipped ranker would guess."""
    rng = random.Random(0)
    titles = [["".join(rng.choices("bcdfgklmnprtvz", k=6)) for _ in range(8)] for _ in range(700)]
    save_drafts(
        Draft(user.pk, f"id:{at}", " ".join(title), tags=title[-1:], public=True, created=START + timedelta(at))
        for at, title in enumerate(titles)
    )


def test_a_tuned_ranker_serves_when_it_wins_and_goes_with_its_posts(ann, settings):
    settings.TAGSUGGEST = QUICK
    contrary_site(ann)
    title = "bcdfgk lmnprt vzbcdf gklmnp rtvzbc dfgklm nprtvz cdfgkl"
    assert tagsuggest.suggest(ann, title=title, min_score=0)[0].tag != "cdfgkl"
    tagsuggest.retrain()
    scores = serving("default").info["stages"]["ranker"]["info"]
    assert scores["F1@5 tuned"] > scores["F1@5 serving"]
    assert tagsuggest.suggest(ann, title=title, min_score=0)[0].tag == "cdfgkl"

    Post.objects.update(public=False)
    tagsuggest.retrain()
    assert "ranker" not in serving("default").parts


def test_a_private_history_is_served_as_before_the_tuning(ann, bob, settings):
    settings.TAGSUGGEST = QUICK
    contrary_site(ann)
    fill(bob)
    before = tagsuggest.suggest(bob, title="Baking bread", now=START)
    tagsuggest.retrain()
    assert "ranker" in serving("default").parts
    assert tagsuggest.suggest(bob, title="Baking bread", now=START) == before != []


def test_undated_posts_are_no_examples_for_tuning(ann, settings):
    settings.TAGSUGGEST = QUICK
    contrary_site(ann)
    Post.objects.filter(created__lt=START + timedelta(340)).update(created=UNDATED)
    assert tagsuggest.retrain().stages.get(name="ranker").info["posts tested"] == 360 // 6
    Post.objects.update(created=UNDATED)
    assert "with tags and dates" in tagsuggest.retrain().stages.get(name="ranker").note


def test_new_shipped_weights_are_tuned_though_no_post_has_changed(ann, settings, monkeypatch):
    settings.TAGSUGGEST = QUICK
    tagsuggest.save_post(ann, "id:1", tags=["tea"], public=True)
    assert [tagsuggest.retrain().stages.get(name="ranker").reused for _ in range(2)] == [False, True]
    monkeypatch.setattr(shipped_ranker("ranker"), "origin", 1)
    assert not tagsuggest.retrain().stages.get(name="ranker").reused


def test_a_tuned_ranker_that_does_no_better_is_dropped(ann, settings):
    settings.TAGSUGGEST = QUICK
    save_drafts(Draft(ann.pk, f"id:{at}", "Tea", tags=["tea"], public=True, created=START) for at in range(320))
    tagsuggest.retrain()
    assert "no better" in serving("default").info["stages"]["ranker"]["note"]
    assert "ranker" not in serving("default").parts


@pytest.fixture
def encoder(settings):
    pytest.importorskip("onnxruntime", reason="needs the `semantic` extra")
    from tagsuggest.engine.semantic.encoder import EncoderError, fetch_encoder

    try:
        fetch_encoder(ENCODER)
    except EncoderError as error:
        pytest.skip(str(error))
    settings.TAGSUGGEST = {**QUICK, "ENCODER": ENCODER}


def fill(user, **options):
    subjects = {
        "food": ["Baking rye bread", "A lentil soup", "How to roast vegetables", "Fresh pasta dough"],
        "space": ["Moons of Jupiter", "A new rocket engine", "Landing on Mars", "Photographing galaxies"],
        "money": ["Index funds explained", "Paying off a mortgage", "Income tax brackets", "Saving for retirement"],
    }
    for at in range(12):
        tag = list(subjects)[at % 3]
        created = START + timedelta(30 * at)
        tagsuggest.save_post(user, f"id:{at}", title=subjects[tag][at // 3], tags=[tag], created=created, **options)


def best_known(user, title):
    return next(found.tag for found in tagsuggest.suggest(user, title=title, min_score=0, limit=20) if not found.is_new)


def test_the_encoder_finds_tags_by_meaning_and_learns_between_runs(ann, encoder):
    fill(ann)
    tagsuggest.retrain()
    titles = ["Chocolate cake recipe", "Astronauts orbit Saturn", "Bank loans"]
    assert [best_known(ann, title) for title in titles] == ["food", "space", "money"]
    tagsuggest.save_post(ann, "id:new", title="Training a puppy", tags=["pets"], created=START)
    assert best_known(ann, "Why dogs bark") == "pets"


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("reindexed", [False, True])
def test_a_new_process_encodes_a_post_that_was_edited_since_the_last_run(ann, bob, encoder, public, reindexed):
    def answer():
        return tagsuggest.suggest(bob if public else ann, title="Why dogs bark", min_score=0, now=START)

    fill(ann, public=public)
    tagsuggest.retrain()
    before = answer()
    tagsuggest.save_post(ann, "id:0", title="Training a puppy", tags=["food"], public=public)
    at_once = answer()
    if reindexed:
        publish_index()
    forget_all()
    assert answer() == at_once != before


def test_a_new_process_encodes_no_post_that_the_last_run_did(ann, encoder, monkeypatch):
    fill(ann, public=True)
    tagsuggest.retrain()
    asked_for = []
    monkeypatch.setattr("tagsuggest.services.semantics._texts", lambda sources: asked_for.extend(sources) or {})
    assert (best_known(ann, "Bank loans"), asked_for) == ("money", [])


def test_vectors_are_stored_once_and_keep_the_privacy_promise(ann, bob, encoder):
    fill(ann, public=True)
    tagsuggest.retrain()
    stored, public_part = set(Vector.objects.values_list("pk", flat=True)), serving("default").parts["vectors"]
    query = {"title": "Results of a tissue sample", "min_score": 0, "now": START}
    before = tagsuggest.suggest(bob, **query)

    tagsuggest.save_post(ann, "id:secret", title="My biopsy", tags=["biopsy"])
    assert tagsuggest.suggest(bob, **query) == before
    tagsuggest.retrain()
    assert (tagsuggest.suggest(bob, **query), serving("default").parts["vectors"]) == (before, public_part)
    assert Vector.objects.exclude(pk__in=stored).count() == 2

    tagsuggest.delete_post(ann, "id:secret")
    assert best_known(ann, query["title"]) != "biopsy"
    tagsuggest.retrain()
    assert set(Vector.objects.values_list("pk", flat=True)) == stored


def test_a_large_set_is_searched_through_a_graph(encoder, monkeypatch):
    from tagsuggest.engine.packing import pack, unpack
    from tagsuggest.engine.semantic import vectors

    monkeypatch.setattr(vectors, "SCANNED", 100)
    values = np.random.default_rng(0).integers(-127, 127, (502, 16), np.int8)
    arrays = vectors.vector_arrays("post", dict(enumerate(values[:500], 1000)), 16, graph=True)
    stored = vectors.Vectors(unpack(bytearray(pack(arrays))), "post")
    stored.put(2000, values[500])
    assert "post_graph" in arrays
    assert 1007 in stored.nearest(values[7], 3)
    assert 2000 in stored.nearest(values[500], 3)


def test_without_a_working_encoder_the_plain_ranker_answers_and_the_status_says_so(ann, settings, tmp_path):
    pytest.importorskip("onnxruntime", reason="needs the `semantic` extra")
    fill(ann)
    plain = tagsuggest.suggest(ann, title="Rye bread", now=START)
    settings.TAGSUGGEST = {**QUICK, "ENCODER": str(tmp_path)}
    assert any("No run has fetched the encoder" in finding.text for finding in findings("default"))
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("not a model")
    tagsuggest.retrain()
    assert tagsuggest.suggest(ann, title="Rye bread", now=START) == plain
    assert any("The encoder does not run" in finding.text for finding in findings("default"))


@pytest.fixture
def hub_is_down(monkeypatch, tmp_path):
    constants = pytest.importorskip("huggingface_hub.constants", reason="needs the `semantic` extra")

    @contextmanager
    def outage():
        with monkeypatch.context() as patch:
            patch.setattr(constants, "HF_HUB_OFFLINE", True)
            patch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
            yield

    return outage


def test_a_run_says_that_the_hub_is_down_and_the_next_one_makes_up_for_it(ann, encoder, hub_is_down):
    fill(ann, public=True)
    with hub_is_down():
        call_command("tagsuggest_retrain", verbosity=0, stderr=(errors := io.StringIO()))
    assert "hub cannot be reached" in errors.getvalue()
    assert not tagsuggest.retrain().stages.get(name="semantic ranker").reused
    assert best_known(ann, "Bank loans") == "money"


def test_a_forced_run_keeps_the_encoder_and_its_vectors_if_the_hub_is_down(ann, encoder, hub_is_down):
    fill(ann)
    tagsuggest.retrain()
    stored = set(Vector.objects.all())
    with hub_is_down():
        assert "The stored one stays" in tagsuggest.retrain(force=True).stages.get(name="encoder").note
    assert set(Vector.objects.all()) == stored
    assert best_known(ann, "Bank loans") == "money"


def test_a_mistyped_folder_is_named_as_such(ann, settings, tmp_path):
    pytest.importorskip("huggingface_hub", reason="needs the `semantic` extra")
    settings.TAGSUGGEST = {**QUICK, "ENCODER": str(tmp_path / "missing")}
    assert "neither a folder nor a name" in tagsuggest.retrain().stages.get(name="encoder").note


def test_a_large_site_gets_a_classifier_for_each_frequent_tag(monkeypatch):
    monkeypatch.setattr(tuning, "FEWEST_CLASSIFIED", 50)
    subjects = {"tea": "Green leaves", "maps": "Old atlas"}
    entries = [Entry(1, f"id:{at}", subjects[tag], "", [tag], at) for at in range(40) for tag in subjects]
    arrays = tuning.train_classifiers(entries, lambda done, total: None)
    tags = np.array([tag_id(tag) for tag in ("tea", "maps", "rare")])
    (tea, maps, rare), known = classify(arrays, read_page("", "An atlas", ""), 1, tags)
    assert maps > tea > rare == 0
    assert known.tolist() == [1, 1, 0]


@pytest.mark.slow
def test_the_encoders_libraries_load_in_a_new_process():
    pytest.importorskip("onnxruntime", reason="needs the `semantic` extra")
    subprocess.run(
        [sys.executable, "-c", "import tagsuggest.engine.semantic.features, onnxruntime, tokenizers"], check=True
    )
