import random
from itertools import combinations

import numpy as np
import pytest

from tagsuggest.engine.graph import Exact, Graph, Greedy, members


def graph_of(relevance, edges):
    graph = Graph()
    edges = {(min(edge), max(edge)) for edge in edges}
    for vertex, score in enumerate(relevance):
        graph.add(score, sum(1 << earlier for earlier, later in edges if later == vertex))
    return graph


def everything(graph):
    return (1 << len(graph.reach)) - 1


def random_case(seed):
    """Up to 14 vertices with random edges; two cases in three also get a planted clique or bipartite part."""
    draw = random.Random(seed)
    size = draw.randint(1, 14)
    density = draw.choice([0, 0.05, 0.15, 0.3, 0.5, 0.8])
    edges = {pair for pair in combinations(range(size), 2) if draw.random() < density}
    part = draw.sample(range(size), draw.randint(1, size))
    if seed % 3 == 1:
        edges |= set(combinations(part, 2))
    if seed % 3 == 2:
        cut = draw.randint(0, len(part))
        edges = {edge for edge in edges if not set(edge) <= set(part)}
        edges |= {(left, right) for left in part[:cut] for right in part[cut:]}
    return sorted((draw.randint(1, 50) for _ in range(size)), reverse=True), edges


def brute_force(relevance, edges):
    """Every independent dominating set, found by trying every subset, with its size and total relevance."""
    subsets = np.arange(1 << len(relevance))
    inside = [(subsets >> vertex & 1).astype(bool) for vertex in range(len(relevance))]
    covered = [column.copy() for column in inside]
    valid = np.ones(len(subsets), bool)
    for first, second in edges:
        valid &= ~(inside[first] & inside[second])
        covered[first] |= inside[second]
        covered[second] |= inside[first]
    valid &= np.all(covered, axis=0)
    return {
        subset: (subset.bit_count(), -sum(score for vertex, score in enumerate(relevance) if subset >> vertex & 1))
        for subset in subsets[valid].tolist()
    }


def test_on_2000_random_graphs_edc_equals_brute_force_and_gdc_is_independent_and_dominating():
    greedy_was_worse = 0
    for seed in range(2000):
        relevance, edges = random_case(seed)
        graph, valid = graph_of(relevance, edges), brute_force(relevance, edges)
        exact = Exact(graph)
        assert valid[exact.dominate(everything(graph))] == min(valid.values()), seed
        assert exact.is_exact
        greedy = Greedy(graph).dominate(everything(graph))
        assert greedy in valid, seed
        greedy_was_worse += valid[greedy] > min(valid.values())
    assert greedy_was_worse > 100


@pytest.mark.parametrize("seed", range(0, 300, 11))
def test_edc_stays_exact_while_the_graph_grows(seed):
    relevance, edges = random_case(seed)
    graph = Graph()
    exact = Exact(graph)
    for vertex, score in enumerate(relevance):
        so_far = {(min(edge), max(edge)) for edge in edges if max(edge) <= vertex}
        graph.add(score, sum(1 << earlier for earlier, later in so_far if later == vertex))
        valid = brute_force(relevance[: vertex + 1], so_far)
        assert valid[exact.dominate(everything(graph))] == min(valid.values())


def test_a_clique_inside_a_component_is_not_reduced_as_printed():
    # The print takes any vertex of the triangle and deletes the triangle's neighbours, which leaves 3 uncovered.
    graph = graph_of([4, 3, 2, 1], [(0, 1), (0, 2), (1, 2), (2, 3)])
    assert list(members(Exact(graph).dominate(0b1111))) == [2]


def test_a_bipartite_graph_can_need_a_vertex_of_each_side():
    graph = graph_of([1] * 8, [(0, 1), (0, 2), (0, 3), (4, 5), (4, 6), (4, 7), (3, 7)])
    assert list(members(Exact(graph).dominate(everything(graph)))) == [0, 4]


def test_gdc_takes_the_widest_vertex_and_breaks_ties_by_relevance():
    path = graph_of([4, 3, 2, 1], [(0, 1), (1, 2), (2, 3)])
    assert list(members(Greedy(path).dominate(0b1111))) == [1, 3]


def test_past_its_budget_edc_gives_the_greedy_answer_and_says_so(caplog):
    ring = graph_of(range(30, 0, -1), [(vertex, (vertex + step) % 30) for vertex in range(30) for step in (1, 7)])
    exact = Exact(ring, budget=3)
    assert exact.dominate(everything(ring)) == Greedy(ring).dominate(everything(ring))
    assert not exact.is_exact
    assert "used GDC's answer" in caplog.text
