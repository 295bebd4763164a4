"""Vectors for the indexes of a site in memory, whose posts are all at hand."""

import sys

from tagsuggest.engine.index import Index
from tagsuggest.engine.memory import MemorySite
from tagsuggest.engine.semantic.encoder import Encoder, post_text
from tagsuggest.engine.semantic.features import Semantics
from tagsuggest.engine.semantic.meanings import Meanings, meaning_arrays
from tagsuggest.engine.view import View


class ReplayedSemantics:
    def __init__(self, encoder: Encoder, site: MemorySite) -> None:
        self._encoder, self._site = encoder, site
        self._meanings: dict[Index, Meanings] = {}

    def of(self, view: View) -> Semantics:
        return Semantics(self._encoder, self._caught_up(view.own), self._caught_up(view.public))

    def _caught_up(self, index: Index) -> Meanings:
        if index not in self._meanings:
            texts = self._texts(index.sources.data[: index.sources.size].tolist())
            posts = {source: self._encoder.encode(text) for source, text in texts.items()}
            self._meanings[index] = Meanings(index, meaning_arrays(posts, {}, self._encoder.width, graph=True))
        self._meanings[index].catch_up(index, self._encoder, self._texts, sys.maxsize)
        return self._meanings[index]

    def _texts(self, sources: list[int]) -> dict[int, str]:
        entries = {source: self._site.entries[source] for source in sources}
        return {source: post_text(entry.url, entry.title, entry.description) for source, entry in entries.items()}
