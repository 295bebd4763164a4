"""A linear classifier for each frequent tag of a large site. Unlike the index, it has read all the posts."""

import math
from itertools import pairwise

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays, SortedMap
from tagsuggest.engine.index import owner_term
from tagsuggest.engine.page import Page
from tagsuggest.engine.text import term

WEIGHT_STEP = 0.125  # weights are stored as 8-bit multiples of this


def classifier_terms(page: Page, owner: int) -> list[int]:
    pairs = [term(f"{first} {second}") for first, second in pairwise(page.title)]
    openings = [term(f"{word[:4]}*") for word in page.title]
    return list(dict.fromkeys([*page.terms(), owner_term(owner), *pairs, *openings]))


def classify(arrays: Arrays, page: Page, owner: int, tags: Array) -> Array:
    """For each tag: its classifier's score as a positive number, and whether it has a classifier at all."""
    if "classifier_weights" not in arrays:
        return np.zeros((2, len(tags)), np.float32)
    rows = SortedMap(arrays, "classifier_terms").first(np.array(classifier_terms(page, owner)))
    idf = arrays["classifier_idf"][rows]
    margins = arrays["classifier_weights"][rows].sum(0) * (WEIGHT_STEP / (math.sqrt(idf @ idf) + 1e-9))
    columns = SortedMap(arrays, "classifier_tags").first(tags)
    margins = (margins + arrays["classifier_biases"])[columns]
    return np.array((np.exp(4 * np.minimum(margins + 1, 4)), np.ones(len(tags))), np.float32) * (columns > 0)
