"""The language models of Jin et al.: wLM, tLM and CombLM. They read the live indexes, and need no training."""

import numpy as np

from tagsuggest.engine.arrays import Array
from tagsuggest.engine.collection import term_shares, visible_tag_counts
from tagsuggest.engine.resource import Resource
from tagsuggest.engine.scores import Scores
from tagsuggest.engine.text import word_term
from tagsuggest.engine.view import View

SMOOTHING = 10  # λ


def dirichlet_smoothed(counts: Array, length: int, background: Array) -> Array:
    """Eq. 2, with its two fractions over one denominator."""
    smoothed: Array = (counts + SMOOTHING * background) / (length + SMOOTHING)
    return smoothed


def word_model(resource: Resource, view: View) -> Scores:
    """wLM, Eq. 3, over the resource's words."""
    ids, counts = Scores.of(resource.words)
    background = term_shares(view, [word_term(resource.spellings[word]) for word in ids.tolist()])
    return Scores(ids, dirichlet_smoothed(counts, resource.words.total(), background))


def tag_model(resource: Resource, view: View) -> Scores:
    """tLM, Eq. 4, over every tag that the asker can see."""
    ids, uses = visible_tag_counts(view)
    counts = Scores.of(resource.tags).at(ids)
    return Scores(ids, dirichlet_smoothed(counts, resource.tags.total(), uses / np.maximum(uses.sum(), 1)))


def combined_model(resource: Resource, view: View) -> Scores:
    """CombLM, Eq. 5, over the resource's words that are also tags."""
    ids, as_word = word_model(resource, view)
    return Scores(ids, as_word * tag_model(resource, view).at(ids))
