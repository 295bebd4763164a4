"""A site held in memory, which shows each user what a real one would."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.document import Document, Entry, analyse
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import NOBODY, resource_id
from tagsuggest.engine.text import term
from tagsuggest.engine.view import View, no_model

POSTS_READ_ON_A_URL = 200


class Sample(NamedTuple):
    entry: Entry
    public: bool = True


class MemorySite:
    def __init__(self, past: Sequence[Sample], model: Callable[[str], Arrays] = no_model) -> None:
        self._model = model
        self.entries: dict[int, Entry] = {}  # by source
        self._by_owner: dict[int, list[Document]] = defaultdict(list)
        self._by_resource: dict[int, list[Sample]] = defaultdict(list)
        self._own: dict[int, Index] = {}
        self.documents = [self._store(sample) for sample in past]
        self._public = Index.build(
            document for document, sample in zip(self.documents, past, strict=True) if sample.public
        )

    def save(self, sample: Sample) -> None:
        document = self._store(sample)
        if sample.public:
            self._public.add(document)
        if document.owner != NOBODY and document.owner in self._own:
            self._own[document.owner].add(document)

    def view(self, owner: int) -> View:
        if owner not in self._own:
            self._own[owner] = Index.build(self._by_owner[owner] if owner != NOBODY else ())
        return View(self._own[owner], self._public, owner, self._model, partial(self._entries_on, owner))

    def _entries_on(self, owner: int, url: str) -> list[Entry]:
        samples = self._by_resource[resource_id(url)] if url.strip() else []
        return [entry for entry, public in samples if public or entry.owner == owner != NOBODY][-POSTS_READ_ON_A_URL:]

    def _store(self, sample: Sample) -> Document:
        document = analyse(sample.entry, source=term(f"post {len(self.entries)}"))
        self.entries[document.source] = sample.entry
        self._by_owner[document.owner].append(document)
        self._by_resource[resource_id(sample.entry.url)].append(sample)
        return document
