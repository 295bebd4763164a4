"""Tuning a shipped ranker on one site's posts."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tagsuggest.engine.default.examples import Example, example, f1_score, query_for, replay
from tagsuggest.engine.default.fitting import fit
from tagsuggest.engine.default.ranker import Ranker
from tagsuggest.engine.document import Entry
from tagsuggest.engine.semantic.encoder import Encoder

FEWEST_POSTS = 300
MOST_EXAMPLES = 12_000
MOST_TESTED = 1000
# The examples are the newest posts, and posts older than these hardly change what they see.
MOST_REPLAYED = 150_000


class Trial(NamedTuple):
    ranker: Ranker
    score: float
    rival_score: float
    tested: int


def tune(
    entries: Sequence[Entry],
    shipped: Ranker,
    rival: Ranker,
    encoder: Encoder | None = None,
    *,
    seed: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Trial:
    """Learn from a replay of the entries, and compare F1@5 with the rival's on the newest, which are not learned from."""
    entries = entries[-MOST_REPLAYED:]
    first_tested = len(entries) - min(MOST_TESTED, len(entries) // 6)
    asked = range(max(0, first_tested - MOST_EXAMPLES), len(entries))
    rng = random.Random(seed)
    learned: list[Example] = []
    tested: list[Example] = []
    for at, (entry, view) in zip(asked, replay(entries, asked, encoder), strict=True):
        if found := example(entry, query_for(entry, rng if at < first_tested else None), view):
            (learned if at < first_tested else tested).append(found)
        progress(at - asked.start, len(asked))
    if not any(example.picked.any() for example in learned):
        return Trial(shipped, 0, f1_score(rival, tested), len(tested))
    tuned = fit(
        learned, start=shipped, epochs=4, rate=1e-3, seed=seed, progress=lambda *_: progress(len(asked), len(asked))
    )
    return Trial(tuned, f1_score(tuned, tested), f1_score(rival, tested), len(tested))
