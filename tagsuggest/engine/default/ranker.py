"""The net that turns a candidate's features into the probability that the user picks it."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.default.features import Candidates
from tagsuggest.engine.index import owner_term
from tagsuggest.engine.packing import unpack
from tagsuggest.errors import NotTrained

# BLAS hands larger products to threads, and waking those costs more than the whole suggestion.
_ROWS_AT_ONCE = 16


class Ranker:
    """Its input is a candidate's features, the highest value of each among the candidates, and the context."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        # The same for a shipped net and for those tuned from it.
        self.origin = arrays["origin"].item() if "origin" in arrays else 0
        self.layers = [(arrays[f"weights{layer}"], arrays[f"biases{layer}"]) for layer in range(3)]

    def probabilities(self, features: tuple[Array, Array]) -> Array:
        table, context = features
        count, width = table.shape
        (weights, biases), (hidden_weights, hidden_biases), (last_weights, last_bias) = self.layers
        padded = np.zeros((count + -count % _ROWS_AT_ONCE, width), np.float32)
        padded[:count] = table
        hidden = padded.reshape(-1, _ROWS_AT_ONCE, width) @ weights[:width]
        hidden += shared_inputs(table, context) @ weights[width:] + biases
        hidden = np.maximum(hidden, 0, out=hidden) @ hidden_weights + hidden_biases
        logits = (np.maximum(hidden, 0, out=hidden) @ last_weights + last_bias).ravel()[:count]
        probabilities: Array = 1 / (1 + np.exp(-np.maximum(logits, -30)))
        return probabilities


def shared_inputs(table: Array, context: Array) -> Array:
    return np.concatenate((table.max(0), context))


@cache
def shipped_ranker(name: str = "ranker") -> Ranker:
    return Ranker(unpack(shipped_path(name).read_bytes()))


def shipped_path(name: str) -> Path:
    return Path(__file__).parent.parent / "data" / f"{name.replace(' ', '-')}.safetensors"


def probabilities(candidates: Candidates) -> Array:
    """By the site's own ranker if it has one, tuned from the weights that this version ships."""
    ranker, view = shipped_ranker(candidates.ranker_name), candidates.view
    # Tuning has seen only public histories, and can serve a mostly private one far worse.
    if 2 * view.public.count(owner_term(view.owner)) >= view.own.size:
        with suppress(NotTrained):
            tuned = Ranker(view.model(candidates.ranker_name))
            ranker = tuned if tuned.origin == ranker.origin else ranker
    return ranker.probabilities(candidates.features(ranker.arrays))
