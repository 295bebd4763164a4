import gc
import random
import weakref

import numpy as np
import pytest

from tagsuggest.engine import arrays
from tagsuggest.engine.completion import complete
from tagsuggest.engine.default import lookup
from tagsuggest.engine.document import Entry, analyse
from tagsuggest.engine.index import Index, index_arrays
from tagsuggest.engine.packing import pack, unpack
from tagsuggest.engine.recommend import recommend
from tagsuggest.engine.view import Query, View

WORDS = [f"word{letter}" for letter in "abcdefghijkl"]
TAGS = [*WORDS[:4], "Worda", "wordas", "worda-wordb", "tea", "Tea", "料理", *(f"rare{number}" for number in range(70))]


def random_post(rng, source):
    tags = rng.choices(TAGS, [30 if number < 10 else 1 for number in range(len(TAGS))], k=rng.randrange(4))
    url = f"https://host{rng.randrange(3)}.test/{rng.randrange(40)}"
    return analyse(Entry(7, url, " ".join(rng.sample(WORDS, 3)), "", tags, rng.randrange(30) * 3600), source)


def answers(index, seed):
    rng, view = random.Random(seed), View(index, Index.build(), 7)
    for _ in range(4):
        query = Query(
            "https://host1.test/3", " ".join(rng.sample(WORDS, 3)), "", rng.sample(TAGS, rng.randrange(2)), 1e6
        )
        yield recommend(query, view, limit=20), complete(rng.choice(["a", "rare", "te"]), query, view, 10)


@pytest.mark.parametrize("seed", range(12))
def test_a_changed_index_answers_as_a_fresh_build(seed, monkeypatch):
    monkeypatch.setattr(lookup, "MOST_PER_TERM", 15)  # so that most lists are cut
    monkeypatch.setattr(arrays, "_MOST_KEYS_COPIED", 5 + seed * 5)
    rng = random.Random(seed)
    live = {source: random_post(rng, source) for source in range(100, 100 + rng.choice([0, 5, 250]))}
    index = Index(unpack(bytearray(pack(index_arrays(live.values())))))
    for step in range(300):
        source = rng.randrange(100, 400)
        index.remove(source)
        live.pop(source, None)
        if rng.random() < 0.7:
            live[source] = random_post(rng, source)
            index.add(live[source])
        if step % 100 == 99:
            with index.without(rng.choice(list(live))):
                pass
            assert list(answers(index, step)) == list(answers(Index.build(live.values()), step))


def test_a_dropped_index_frees_its_memory_without_a_collection():
    index = Index.build([random_post(random.Random(1), source) for source in range(100, 120)])
    assert any(found for found, _ in answers(index, 0))
    reference = weakref.ref(index)
    gc.disable()
    try:
        del index
        assert reference() is None
    finally:
        gc.enable()


def test_packing_keeps_every_kind_of_array():
    kinds = {str(kind): np.arange(6).reshape(2, 3).T.astype(kind) for kind in ("?", "u1", "i1", "f2", "i4", "f8")}
    kinds["empty"] = np.zeros((0, 3), np.int64)
    for name, array in unpack(pack(kinds)).items():
        np.testing.assert_array_equal(array, kinds[name], strict=True)
