"""The encoder and the vectors that this process has loaded for one version of a scope."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import hash_key
from tagsuggest.engine.semantic.encoder import DESCRIPTION_READ, Encoder, post_text
from tagsuggest.engine.semantic.features import Semantics
from tagsuggest.engine.semantic.meanings import Meanings, meaning_arrays
from tagsuggest.engine.view import View
from tagsuggest.models import Post, Vector
from tagsuggest.models.base import select_rows, stored_owner
from tagsuggest.services.parts import read_part

# Saving never waits for the encoder. What is new or edited since the last run is encoded here, a little at a time.
ENCODED_PER_REQUEST = 4


@lru_cache(maxsize=1)
def load_encoder(checksum: str) -> Encoder:
    return Encoder(read_part(checksum))


class LiveSemantics:
    def __init__(self, scope: str, encoder_checksum: str, public_vectors: Arrays) -> None:
        self._scope, self._checksum, self._public_vectors = scope, encoder_checksum, public_vectors
        self._encoder = load_encoder(encoder_checksum)
        self._meanings: WeakKeyDictionary[Index, Meanings] = WeakKeyDictionary()

    def of(self, view: View, user_pk: Any) -> Semantics | None:
        """None while too few of the posts have vectors, as after an import."""
        own = self._caught_up(view.own, lambda: self._own_vectors(user_pk))
        public = self._caught_up(view.public, lambda: self._public_vectors)
        return Semantics(self._encoder, own, public) if own.covers(view.own) and public.covers(view.public) else None

    def _caught_up(self, index: Index, arrays: Callable[[], Arrays]) -> Meanings:
        if index not in self._meanings:
            self._meanings[index] = Meanings(index, arrays())
        self._meanings[index].catch_up(index, self._encoder, _texts, ENCODED_PER_REQUEST)
        return self._meanings[index]

    def _own_vectors(self, user_pk: Any) -> Arrays:
        posts: dict[int, Array] = {}
        names: dict[int, Array] = {}
        if user_pk is not None:
            owner = [stored_owner(user_pk)]
            current = {source: hash_key(text) for source, text in _texts_by("owner_id", owner, scope=self._scope)}
            columns = f"{Vector._meta.db_table}.key, is_tag, text_hash, data"  # MySQL reserves a bare `key`
            rows = select_rows(Vector, columns, "owner_id", owner, scope=self._scope, encoder=self._checksum)
            for key, is_tag, text_hash, data in sorted(rows, key=itemgetter(0)):
                if is_tag or current.get(key) == text_hash:  # or the post was edited since the last run
                    (names if is_tag else posts)[key] = np.frombuffer(data, np.int8)
        return meaning_arrays(posts, names, self._encoder.width)


def _texts(sources: list[int]) -> dict[int, str]:
    return dict(_texts_by("source", sources))


def _texts_by(column: str, values: list[Any], **equal: Any) -> Iterator[tuple[int, str]]:
    columns = f"source, url, title, SUBSTR(description, 1, {DESCRIPTION_READ})"
    return ((source, post_text(*text)) for source, *text in select_rows(Post, columns, column, values, **equal))
