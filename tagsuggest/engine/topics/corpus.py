"""From posts to the bags of numbered terms that the samplers read. Nothing here depends on a database's ids."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagsuggest.engine.arrays import Array, offsets
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import tag_id, url_key
from tagsuggest.engine.resource import clean_words
from tagsuggest.engine.scores import look_up
from tagsuggest.engine.topics.bags import Bags

FEWEST_USES = 3
# These bound a run's time and memory, and a model's size, however large the site.
MOST_TOKENS = 1_500_000
MOST_TERMS = 30_000

Reader = Callable[[Entry], list[int]]


def words_of(entry: Entry) -> list[int]:
    return [tag_id(word) for word in clean_words(entry.title, entry.description)]


def tags_of(entry: Entry) -> list[int]:
    return sorted(set(map(tag_id, entry.tags)))


class Corpus(NamedTuple):
    bags: Bags
    ids: Array  # of each numbered term, in ascending order

    @property
    def documents(self) -> int:
        return int(np.count_nonzero(self.bags.lengths))


class PostCorpus(NamedTuple):
    words: Corpus
    tags: Corpus
    users: Array  # each post's, as a row of `owners`
    owners: Array


def numbered(documents: Sequence[Sequence[int]], fewest_uses: int = FEWEST_USES) -> Corpus:
    """Without the rare terms."""
    tokens = np.fromiter(chain.from_iterable(documents), np.int64)
    ids, uses = np.unique(tokens, return_counts=True)
    commonest = np.argsort(-uses, kind="stable")[:MOST_TERMS]
    ids = np.sort(ids[commonest[uses[commonest] >= fewest_uses]])
    terms, kept = look_up(ids, tokens)
    starts = offsets(kept)[offsets([len(document) for document in documents])]
    return Corpus(Bags(terms.astype(np.uint32), starts.astype(np.uint32), len(ids)), ids)


def by_resource(entries: Sequence[Entry], read: Reader) -> list[list[int]]:
    """A document for each resource. A post without a URL is a resource of its own."""
    documents: dict[str | int, list[int]] = defaultdict(list)
    for number, (entry, terms) in enumerate(_newest(entries, read)):
        documents[url_key(entry.url) or number] += terms
    return list(documents.values())


def by_post(entries: Sequence[Entry]) -> PostCorpus:
    """The posts that have words and a tag that is not rare, user by user."""
    posts = [(entry.owner, words, tags_of(entry)) for entry, words in _newest(entries, words_of) if entry.tags]
    common = set(numbered([tags for *_, tags in posts]).ids.tolist())
    histories = defaultdict(list)
    for owner, words, tags in posts:
        if kept := [tag for tag in tags if tag in common]:
            histories[owner].append((words, kept))
    owners = sorted(histories, key=histories.__getitem__)  # by what they wrote, since their keys are arbitrary
    in_order = [post for owner in owners for post in histories[owner]]
    return PostCorpus(
        words=numbered([words for words, _ in in_order]),
        tags=numbered([tags for _, tags in in_order]),
        users=np.arange(len(owners)).repeat([len(histories[owner]) for owner in owners]),
        owners=np.array(owners, np.int64),
    )


def _newest(entries: Sequence[Entry], read: Reader) -> Iterator[tuple[Entry, list[int]]]:
    tokens = 0
    for entry in reversed(entries):
        if terms := read(entry):
            yield entry, terms
            tokens += len(terms)
            if tokens >= MOST_TOKENS:
                return
