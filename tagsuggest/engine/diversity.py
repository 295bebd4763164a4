"""From a ranking to a list in which no two tags say the same thing (Zhao et al., Algorithms 2 and 3)."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from tagsuggest.engine.graph import Exact, Graph, Greedy, members
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.similarity import POSTS_READ, Similarity
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.text import twin_key
from tagsuggest.engine.view import View
from tagsuggest.engine.wordnet import are_synonyms

DIVERSIFIERS = ("default", "none", "edc", "gdc")
THRESHOLD = 0.8  # the paper's τ
# Enough to tell whether one tag has four fifths of the uses wherever another appears.
POSTS_READ_FOR_AN_EDGE = 10
# A method can rank a whole vocabulary, and in a dense graph the cover might never fill.
CANDIDATES_PER_PLACE = 10


def diversify(
    name: str, ranked: Iterator[Suggestion], limit: int, view: View, threshold: float = THRESHOLD
) -> list[Suggestion]:
    """At most `limit` of the ranked suggestions, in their order. It reads no further than it must."""
    if name == "none":
        return list(islice(ranked, limit))
    if name == "default":
        return cover(ranked, limit, partial(are_interchangeable, view), Exact)
    # The asker's own posts could add no edge: with one post on each resource, Eq. 6 never passes 0.5.
    similarity = Similarity(view.public, POSTS_READ_FOR_AN_EDGE, floor=threshold)
    solver = {"edc": Exact, "gdc": Greedy}[name]
    return cover(ranked, limit, lambda first, second: similarity(first, second) >= threshold, solver)


def cover(
    ranked: Iterator[Suggestion], limit: int, are_alike: Callable[[str, str], bool], solver: type[Greedy]
) -> list[Suggestion]:
    """Add candidates to the graph until its independent dominating set has `limit` members."""
    graph = Graph()
    dominate = solver(graph).dominate
    candidates: list[Suggestion] = []
    chosen = 0
    for candidate in islice(ranked, limit * CANDIDATES_PER_PLACE):
        neighbours = 0
        for vertex, earlier in enumerate(candidates):
            if are_alike(earlier.tag, candidate.tag):
                neighbours |= 1 << vertex
        candidates.append(candidate)
        # Only the new vertex's component can change its mind.
        component = graph.add(candidate.score, neighbours)
        chosen = chosen & ~component | (dominate(component) if neighbours else component)
        if chosen.bit_count() >= limit:
            break
    return [candidates[vertex] for vertex in members(chosen)][:limit]


def are_interchangeable(view: View, first: str, second: str) -> bool:
    """The cautious graph's edges: spelling twins, and synonyms that the asker does not put on the same post."""
    if twin_key(first) == twin_key(second):
        return True
    if not are_synonyms(first, second):
        return False
    with_first, with_second = (view.own.newest(tag_id(tag), POSTS_READ).tolist() for tag in (first, second))
    return set(with_first).isdisjoint(with_second)
