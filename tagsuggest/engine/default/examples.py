"""Training examples for the ranker, made by replaying a history. Each post sees only those before it."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import fmean, harmonic_mean
from typing import NamedTuple

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.default.features import Candidates
from tagsuggest.engine.default.ranker import Ranker
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.memory import MemorySite, Sample
from tagsuggest.engine.semantic.encoder import Encoder
from tagsuggest.engine.view import Query, View

SHOWN = 5


class Example(NamedTuple):
    table: Array
    context: Array
    picked: Array  # for each candidate
    wanted: int  # the post's tags, whether among the candidates or not


def replay(
    entries: Sequence[Entry],
    asked: Collection[int],
    encoder: Encoder | None = None,
    *,
    learning: bool = True,
    private: Collection[int] = (),
) -> Iterator[tuple[Entry, View]]:
    """The entries at the `asked` positions, each with a view of a site that holds the earlier ones.

    Those are public, but for the `private` positions. Without `learning`, the site stays as it was before the first.
    """
    span = range(min(asked, default=0), max(asked, default=-1) + 1)
    site = MemorySite([Sample(entries[at], at not in private) for at in range(span.start)])
    if encoder:
        from tagsuggest.engine.semantic.replay import ReplayedSemantics  # needs the `semantic` extra

        semantics = ReplayedSemantics(encoder, site)
    for at in span:
        if at in asked:
            view = site.view(entries[at].owner)
            if encoder:
                view.semantics = semantics.of
            yield entries[at], view
        if learning:
            site.save(Sample(entries[at], at not in private))


def query_for(entry: Entry, rng: random.Random | None = None) -> Query:
    """What the author would have asked. With `rng`, sometimes with tags already chosen, or with less typed so far."""
    query = Query(entry.url, entry.title, entry.description, (), entry.created)
    if rng is None:
        return query
    if len(entry.tags) > 1 and rng.random() < 0.25:
        query = query._replace(tags=rng.sample(list(entry.tags), rng.choice([1, rng.randrange(1, len(entry.tags))])))
    elif rng.random() < 0.02:
        query = query._replace(tags=entry.tags)
    draw = rng.random() * (0.3 if query.tags else 1)
    if draw < 0.05:
        query = query._replace(title="", description="")
    return query._replace(url="") if 0.03 < draw < 0.09 else query


def example(entry: Entry, query: Query, view: View, classifiers: Arrays | None = None) -> Example | None:
    semantics = view.semantics(view)  # also for a query with no text, so that each table has the same columns
    candidates = semantics.candidates(query, view) if semantics else Candidates(query, view)
    if not len(candidates.ids):
        return None
    wanted = {tag_id(tag) for tag in entry.tags} - candidates.clues.chosen.keys()
    table, context = candidates.features(classifiers or {})
    return Example(
        table.astype(np.float16), context, np.array([tag in wanted for tag in candidates.ids.tolist()]), len(wanted)
    )


def f1_score(ranker: Ranker, examples: Sequence[Example]) -> float:
    return f1_of_hits(
        (int(picked[(-ranker.probabilities((table, context))).argsort()[:SHOWN]].sum()), wanted)
        for table, context, picked, wanted in examples
    )


def f1_of_hits(lists: Iterable[tuple[int, int]]) -> float:
    """F1 from the mean precision and the mean recall. A list of `SHOWN` is given as its hits and the tags wanted."""
    marks = [(hits / SHOWN, hits / max(wanted, 1)) for hits, wanted in lists]
    return float(harmonic_mean(map(fmean, zip(*marks, strict=True)))) if marks else 0.0
