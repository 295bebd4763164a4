"""The default method's candidates and features, with those that the encoder adds."""

from typing import NamedTuple

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.default.features import Candidates, indexes_of
from tagsuggest.engine.semantic.encoder import Encoder, post_text
from tagsuggest.engine.semantic.meanings import CONTEXT, FEATURES, Likeness, Meanings
from tagsuggest.engine.view import Query, View

_SCALES = np.array([*FEATURES.values()] * 2, np.float32)
_CONTEXT_SCALES = np.array([*CONTEXT.values()] * 2, np.float32)


class Semantics(NamedTuple):
    """The encoder, and the vectors of a view's two indexes."""

    encoder: Encoder
    own: Meanings
    public: Meanings

    def candidates(self, query: Query, view: View) -> Candidates:
        return SemanticCandidates(query, view, self)


class SemanticCandidates(Candidates):
    ranker_name = "semantic ranker"

    def __init__(self, query: Query, view: View, semantics: Semantics) -> None:
        encoder = semantics.encoder
        vector = encoder.encode(post_text(query.url, query.title, query.description))
        self._likenesses = [
            index and Likeness(index, semantics.own if index is view.own else semantics.public, vector, encoder.floor)
            for index in indexes_of(view)
        ]
        super().__init__(
            query, view, also=[tag for likeness in self._likenesses if likeness for tag in likeness.propose()]
        )

    def features(self, classifiers: Arrays) -> tuple[Array, Array]:
        table, context = super().features(classifiers)
        nothing = np.zeros((len(FEATURES), len(self.ids))), [0.0] * len(CONTEXT)
        (own, own_context), (public, public_context) = (
            likeness.measure(self.ids) if likeness else nothing for likeness in self._likenesses
        )
        more = np.log(1 + np.concatenate((own, public), dtype=np.float32).T * _SCALES)
        more_context = np.log(1 + np.array(own_context + public_context, np.float32) * _CONTEXT_SCALES)
        return np.hstack((table, more)), np.concatenate((context, more_context))
