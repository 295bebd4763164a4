"""How alike two tags are (Zhao et al., Eq. 5 to 8): by WordNet if both are nouns, else by the resources they share."""

import numpy as np

from tagsuggest.engine import wordnet
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.vocabulary import ID

POSTS_READ = 300


class Similarity:
    """Similarity from 0 to 1. It remembers what it reads, so it must not outlive a change to the index.

    `depth` is how many of a tag's newest posts are read, and how many of each of their resources'. With a `floor`,
    a pair below it may get 0, which is quicker.
    """

    def __init__(self, index: Index, depth: int = POSTS_READ, floor: float = 0) -> None:
        self._index, self._depth, self._floor = index, depth, floor
        self._companions: dict[int, dict[int, float]] = {}

    def __call__(self, first: str, second: str) -> float:
        ids = tag_id(first), tag_id(second)
        if ids[0] == ids[1]:
            return 1.0
        if wordnet.is_noun(first) and wordnet.is_noun(second):
            return wordnet.noun_similarity(first, second)
        return self.cooccurrence(*ids)

    def cooccurrence(self, first: int, second: int) -> float:
        """Eq. 6 in its larger direction. The two differ only in the divisor n(t), so that is from the rarer tag."""
        (fewer, rarer), (more, commoner) = sorted((self._index.tags.uses_of(tag), tag) for tag in (first, second))
        # At best the two have their resources to themselves, in the same proportion on each.
        if not fewer or more / (more + fewer) < self._floor:
            return 0.0
        if rarer not in self._companions:
            self._companions[rarer] = self.companions(rarer)
        return self._companions[rarer].get(commoner, 0.0)

    def companions(self, tag: int) -> dict[int, float]:
        """Σ q(other | m) · Q(m | tag) over resources m, for every other tag: its mean share where this tag is used."""
        index = self._index
        # A resource comes once for each use of the tag on it, which weights it by Q(m | tag), Eq. 7.
        resources = index.resources.data[index.newest(tag, self._depth)].tolist()
        slots, lengths, _ = index.postings.newest(resources, [self._depth] * len(resources))
        links, posts = index.links(slots)
        uses = np.arange(len(resources)).repeat(lengths)[posts]
        # Each link is 1 / N(m) of its resource, Eq. 8.
        shares = np.bincount(index.link_tags.data[links], 1 / (np.bincount(uses)[uses] * len(resources)))
        rows = (shares >= self._floor if self._floor else shares > 0).nonzero()[0]
        return dict(zip(index.tags.forms.data[rows, ID].tolist(), shares[rows].tolist(), strict=True))
