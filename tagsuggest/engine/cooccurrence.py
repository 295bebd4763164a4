"""The relevance of Zhao et al., Eq. 1 to 4: tags that go with known ones, in the asker's posts and in everyone's.

The local side is read from the asker's live index. The global side is trained, and counts as zero until it is.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays, offsets, spans
from tagsuggest.engine.collection import by_id, tag_counts
from tagsuggest.engine.document import Entry
from tagsuggest.engine.index import EVERY_POST, Index
from tagsuggest.engine.mixing import weighted_sum
from tagsuggest.engine.resource import Resource, read_resource
from tagsuggest.engine.scores import Scores, aligned, look_up, suggestions
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.topics.corpus import by_resource, numbered, tags_of
from tagsuggest.engine.topics.fitting import Options, Progress
from tagsuggest.engine.view import Query, View
from tagsuggest.engine.vocabulary import USES
from tagsuggest.errors import NotTrained

PART = "cooccurrence"
MOST_SEEDS = 100
MOST_NEIGHBOURS = 200
MOST_OWN_POSTS = 10_000
MOST_OWN_PAIRS = 30_000
_ROWS_AT_ONCE = 256


def tf_itf(uses: Array, all_uses: float, tags: int, companions: Array) -> Array:
    """Eq. 3. `companions` counts the distinct tags on the items that have the tag, itself included."""
    weights: Array = uses / all_uses * np.log(tags / (companions + 1) + 1)
    return weights


def rank(query: Query, view: View) -> Iterator[Suggestion]:
    """Eq. 4, with each side scaled so that its best is 1."""
    resource = read_resource(query, view)
    seeds, reason = _seeds(resource, view)
    ids, local, shared = aligned(local_relevance(view.own, seeds), global_relevance(view, seeds))
    wanted = ~np.isin(ids, list(resource.chosen | resource.given_by_asker))
    local, shared = (side[wanted] / (side[wanted].max(initial=0) or 1) for side in (local, shared))
    scores = Scores(ids[wanted], weighted_sum(local, shared, view.mixing.local_weight))
    return (found for found in suggestions(scores, resource, view, reason) if not found.is_new)


def _seeds(resource: Resource, view: View) -> tuple[Array, str]:
    """The paper's q: the chosen tags, else the resource's, else the asker's. And the reason that they give."""
    gettext = view.translations.gettext
    if resource.chosen:
        uses, reason = Scores.of(dict.fromkeys(resource.chosen, 1)), gettext("It goes with a tag that you chose")
    elif resource.tags:
        uses, reason = Scores.of(resource.tags), gettext("It goes with a tag of this page")
    else:
        uses, reason = tag_counts(view.own), gettext("It goes with a tag that you use")
    seeds = np.sort(uses.ids[np.argsort(-uses.values, kind="stable")[:MOST_SEEDS]])
    return seeds[view.own.tags.uses(seeds) + view.public.tags.uses(seeds) > 0], reason


def local_relevance(own: Index, seeds: Array) -> Scores:
    """Σ wl(t) sl(t, c), from the seeds' rows of Eq. 1."""
    links, posts = own.links(own.newest(EVERY_POST, MOST_OWN_POSTS))
    tags, uses = own.link_tags.data[links], own.tags.counts.data[:, USES]
    seed_rows = own.tags.rows(seeds)
    seed_of_row = np.full(len(uses), -1)
    seed_of_row[seed_rows] = np.arange(len(seeds))

    # Each use of a seed is paired with every tag of its post, itself included.
    seed_uses, sizes = (seed_of_row[tags] >= 0).nonzero()[0], np.bincount(posts)
    lengths = sizes[posts[seed_uses]]
    newest = lengths[::-1].cumsum()[::-1] <= MOST_OWN_PAIRS
    seed_uses, lengths = seed_uses[newest], lengths[newest]
    others = tags[spans(offsets(sizes)[posts[seed_uses]], lengths)]
    cells, counts = np.unique(seed_of_row[tags[seed_uses]].repeat(lengths) * len(uses) + others, return_counts=True)
    seed, other = np.divmod(cells, len(uses))

    companions = np.bincount(seed, minlength=len(seeds))
    weights = tf_itf(uses[seed_rows], uses.sum() or 1, int(np.count_nonzero(uses)), companions)
    return by_id(own, np.bincount(other, weights[seed] * counts * (seed_rows[seed] != other), len(uses)))


def global_relevance(view: View, seeds: Array) -> Scores:
    """Σ wg(t) sg(t, c), from the seeds' rows of Eq. 2."""
    try:
        model = view.model(PART)
    except NotTrained:
        return Scores.of({})
    rows = look_up(model["ids"], seeds)[0]
    lengths = model["starts"][rows + 1] - model["starts"][rows]
    cells = spans(model["starts"][rows], lengths)
    weighted = model["weights"][rows].repeat(lengths) * model["counts"][cells]
    return Scores(model["ids"], np.bincount(model["neighbours"][cells], weighted, len(model["ids"])))


def fit(entries: Sequence[Entry], options: Options, progress: Progress) -> Arrays:
    """Eq. 2 as a sparse matrix, with each tag's strongest neighbours first, and every tag's weight."""
    from scipy.sparse import csr_array

    bags, ids = numbered(by_resource(entries, tags_of), fewest_uses=1)
    shape = (len(ids), len(bags))
    on_resource = csr_array((np.ones(len(bags.terms), np.int32), (bags.terms, bags.bag_of_token)), shape).sign()
    transposed = on_resource.T.tocsr()
    companions = np.zeros(len(ids))
    neighbours, counts = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    for first in range(0, len(ids), _ROWS_AT_ONCE):
        block = on_resource[first : first + _ROWS_AT_ONCE] @ transposed
        for tag, begin, end in zip(range(first, len(ids)), block.indptr, block.indptr[1:], strict=False):
            others, shared = block.indices[begin:end], block.data[begin:end]
            companions[tag] = len(others)
            strongest = np.lexsort((others, -shared))
            strongest = strongest[others[strongest] != tag][:MOST_NEIGHBOURS]
            neighbours.append(others[strongest].astype(np.int32))
            counts.append(shared[strongest])
        progress(min(first + _ROWS_AT_ONCE, len(ids)), len(ids))
    return {
        "ids": ids,
        "weights": tf_itf(np.bincount(bags.terms), len(bags.terms), len(ids), companions),
        "starts": offsets([len(row) for row in neighbours[1:]]),
        "neighbours": np.concatenate(neighbours),
        "counts": np.concatenate(counts),
    }


def strongest_pairs(model: Arrays, each: int) -> Iterator[tuple[int, int, int]]:
    """A tag's id, a neighbour's id, and how many resources have both."""
    lengths = np.diff(model["starts"]).clip(max=each)
    cells = spans(model["starts"][:-1], lengths)
    columns = (model["ids"].repeat(lengths), model["ids"][model["neighbours"][cells]], model["counts"][cells])
    return zip(*(column.tolist() for column in columns), strict=True)
