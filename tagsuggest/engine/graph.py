"""The similarity graph of Zhao et al., and its independent dominating sets: EDC (exact) and GDC (greedy).

Vertices are numbered in order of relevance. A set of vertices is an integer, with bit n set for vertex n.
"""

import logging
from collections.abc import Iterator
from typing import NamedTuple

logger = logging.getLogger(__name__)

# Subgraphs that EDC may search for one list: a few tens of milliseconds.
WORK_BUDGET = 2000


def members(vertices: int) -> Iterator[int]:
    """The vertices of a set, the most relevant first."""
    while vertices:
        lowest = vertices & -vertices
        yield lowest.bit_length() - 1
        vertices ^= lowest


class Graph:
    def __init__(self) -> None:
        self.relevance: list[float] = []
        self.reach: list[int] = []  # the paper's N[v]: a vertex and its neighbours

    def add(self, relevance: float, neighbours: int) -> int:
        """Algorithm 3: add a vertex with its edges to the earlier ones, and return its component."""
        vertex = 1 << len(self.reach)
        self.relevance.append(relevance)
        self.reach.append(neighbours | vertex)
        if not neighbours:
            return vertex
        for neighbour in members(neighbours):
            self.reach[neighbour] |= vertex
        return self.component(vertex, within=2 * vertex - 1)

    def component(self, start: int, within: int) -> int:
        found = frontier = start
        while frontier:
            reached = 0
            for vertex in members(frontier):
                reached |= self.reach[vertex]
            frontier = reached & within & ~found
            found |= frontier
        return found

    def components(self, vertices: int) -> Iterator[int]:
        while vertices:
            component = self.component(vertices & -vertices, within=vertices)
            yield component
            vertices ^= component


class Greedy:
    """GDC: Algorithm 5."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def dominate(self, vertices: int) -> int:
        """Take the vertex that covers the most of what is left, until nothing is. Ties go to relevance."""
        chosen = 0
        while vertices:
            best = self.widest(vertices)
            chosen |= 1 << best
            vertices &= ~self.graph.reach[best]
        return chosen

    def widest(self, vertices: int) -> int:
        return max(members(vertices), key=lambda vertex: (self.graph.reach[vertex] & vertices).bit_count())


class Cover(NamedTuple):
    """An independent dominating set. Covers sort best first: the smallest, then the most relevant."""

    size: int = 0
    negated_relevance: float = 0.0
    vertices: int = 0

    def join(self, other: "Cover") -> "Cover":
        return Cover(
            self.size + other.size, self.negated_relevance + other.negated_relevance, self.vertices | other.vertices
        )


class OverBudget(Exception):
    pass


class Exact(Greedy):
    """EDC: Algorithm 4, as branch and bound. Past its budget it answers as GDC does, and `is_exact` turns false."""

    def __init__(self, graph: Graph, budget: int = WORK_BUDGET) -> None:
        super().__init__(graph)
        self.budget = budget
        self.is_exact = True
        # A new vertex changes no edge between the old ones, so these answers hold while the graph grows.
        self.solved: dict[int, Cover] = {}

    def dominate(self, vertices: int) -> int:
        """The smallest independent dominating set; among those, the one with the highest total relevance."""
        try:
            return self._cover(vertices).vertices
        except OverBudget:
            if self.is_exact:
                logger.warning("EDC ran out of its work budget on %d tags and used GDC's answer.", vertices.bit_count())
            self.is_exact = False
            return super().dominate(vertices)

    def _cover(self, vertices: int) -> Cover:
        total = Cover()
        for component in self.graph.components(vertices):
            if component not in self.solved:
                self.solved[component] = self._shortcut(component) or self._branch(component)
            total = total.join(self.solved[component])
        return total

    def _shortcut(self, component: int) -> Cover | None:
        """The paper's two reductions, where they are safe: on a whole component, not on a part of one."""
        reach = {vertex: self.graph.reach[vertex] & component for vertex in members(component)}
        # Any vertex of a clique covers it, as does the centre of a star.
        for vertex, covered in reach.items():
            if covered == component:
                return self._as_cover(1 << vertex)
        # A complete bipartite graph has two covers: its two sides.
        first = next(members(component))
        far = reach[first] ^ 1 << first
        near = component ^ far
        if all(covered ^ 1 << vertex == (far if near >> vertex & 1 else near) for vertex, covered in reach.items()):
            return min(self._as_cover(near), self._as_cover(far))
        return None

    def _branch(self, component: int) -> Cover:
        self.budget -= 1
        if self.budget < 0:
            raise OverBudget
        # Every cover holds a vertex or one of its neighbours, so try those of the vertex that has the fewest.
        options = min(self._reaches(component), key=int.bit_count)
        best = self._as_cover(super().dominate(component))
        for vertex in members(options):
            rest = component & ~self.graph.reach[vertex]
            if 1 + self._fewest_needed(rest) <= best.size:
                best = min(best, self._as_cover(1 << vertex).join(self._cover(rest)))
        return best

    def _fewest_needed(self, vertices: int) -> int:
        """A lower bound: vertices that share no neighbour each need a member of their own."""
        needed = taken = 0
        for reach in sorted(self._reaches(vertices), key=int.bit_count):
            if not reach & taken:
                needed += 1
                taken |= reach
        return needed

    def _reaches(self, vertices: int) -> list[int]:
        return [self.graph.reach[vertex] & vertices for vertex in members(vertices)]

    def _as_cover(self, vertices: int) -> Cover:
        relevance = sum(self.graph.relevance[vertex] for vertex in members(vertices))
        return Cover(vertices.bit_count(), -relevance, vertices)
