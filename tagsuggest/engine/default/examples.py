"""Training examples for the ranker, made by replaying a history. Each post sees only those before it."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagsuggest.engine.arrays import Array
from tagsuggest.engine.default.features import Candidates
from tagsuggest.engine.default.ranker import Ranker
from tagsuggest.engine.document import Document, Entry, analyse
from tagsuggest.engine.index import EVERY_POST, Index
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.semantic.encoder import Encoder
from tagsuggest.engine.view import Query, View

SHOWN = 5
FIRST_SOURCE = EVERY_POST + 1


class Example(NamedTuple):
    table: Array
    context: Array
    picked: Array  # for each candidate
    wanted: int  # the post's tags, whether among the candidates or not


def replay(
    entries: Sequence[Entry], asked: Collection[int], encoder: Encoder | None = None
) -> Iterator[tuple[Entry, View]]:
    """The entries at the `asked` positions, each with a view of a site that holds all the earlier ones in public."""
    first, last = min(asked, default=0), max(asked, default=-1)
    documents = [analyse(entry, source) for source, entry in enumerate(entries[: last + 1], FIRST_SOURCE)]
    public = Index.build(documents[:first])
    waiting: dict[int, list[Document]] = defaultdict(list)
    own: dict[int, Index] = {}
    if encoder:
        from tagsuggest.engine.semantic.replay import ReplayedSemantics  # needs the `semantic` extra

        semantics = ReplayedSemantics(encoder, dict(enumerate(entries, FIRST_SOURCE)))
    for at, document in enumerate(documents):
        if at in asked:
            if document.owner in own:
                for earlier in waiting.pop(document.owner, ()):
                    own[document.owner].add(earlier)
            else:
                own[document.owner] = Index.build(waiting.pop(document.owner, ()))
            view = View(own[document.owner], public, document.owner)
            if encoder:
                view.semantics = semantics.of
            yield entries[at], view
        if document.owner:
            waiting[document.owner].append(document)
        if at >= first:
            public.add(document)


def query_for(entry: Entry, rng: random.Random | None = None) -> Query:
    """What the author would have asked. With `rng`, sometimes with tags already chosen, or with less typed so far."""
    query = Query(entry.url, entry.title, entry.description, (), entry.created)
    draw = rng.random() if rng else 1
    if rng and draw < 0.15:
        return query._replace(tags=rng.sample(list(entry.tags), rng.randint(1, max(1, len(entry.tags) - 1))))
    if draw < 0.18:
        return query._replace(title="", description="")
    return query._replace(url="") if draw < 0.21 else query


def example(entry: Entry, query: Query, view: View) -> Example | None:
    semantics = view.semantics(view)
    candidates = semantics.candidates(query, view) if semantics else Candidates(query, view)
    if not len(candidates.ids):
        return None
    wanted = {tag_id(tag) for tag in entry.tags} - candidates.clues.chosen.keys()
    table, context = candidates.features()
    return Example(
        table.astype(np.float16), context, np.array([tag in wanted for tag in candidates.ids.tolist()]), len(wanted)
    )


def f1_score(ranker: Ranker, examples: Sequence[Example]) -> float:
    """F1 of the five best candidates, from the mean precision and the mean recall."""
    precision = recall = 0.0
    for table, context, picked, wanted in examples:
        hits = int(picked[(-ranker.probabilities((table, context))).argsort()[:SHOWN]].sum())
        precision += hits / SHOWN / len(examples)
        recall += hits / max(wanted, 1) / len(examples)
    return 2 * precision * recall / (precision + recall) if precision else 0.0
