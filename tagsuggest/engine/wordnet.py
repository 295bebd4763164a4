"""English nouns, from the WordNet 3.0 table that tools/build_wordnet.py writes.

Every function takes a word in any case, singular or plural, with spaces, hyphens or underscores between its parts.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from tagsuggest.engine.packing import mapped, unpack

TABLE_PATH = Path(__file__).parent / "data" / "wordnet.safetensors"

# The table holds the irregular plurals; these are the regular ones.
PLURAL_ENDINGS = (("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("men", "man"))
# `css` and `ios` are not the plurals of caesium and Io.
SHORTEST_PLURAL = 4


class Table(NamedTuple):
    """Two relations, each as a sorted column beside its values, and one count for each sense."""

    words: Sequence[int]
    senses: Sequence[int]
    children: Sequence[int]
    parents: Sequence[int]
    hyponym_counts: Sequence[int]


@cache
def table() -> Table:
    # A memoryview yields plain integers, which bisect compares much faster than NumPy's scalars.
    return Table(**{name: array.data for name, array in unpack(mapped(TABLE_PATH)).items()})


def word_id(word: str) -> int:
    return xxh3_64_intdigest(word.lower().replace("_", " ").replace("-", " ").encode(errors="replace"))


@lru_cache(maxsize=4096)
def senses(word: str) -> tuple[int, ...]:
    """The word's noun senses, the commonest first. A word that WordNet lacks is tried as a plural."""
    word = word.lower()
    forms = [word]
    if len(word) >= SHORTEST_PLURAL:
        forms += [word.removesuffix(plural) + singular for plural, singular in PLURAL_ENDINGS if word.endswith(plural)]
    for form in forms:
        if found := _values_of(word_id(form), table().words, table().senses):
            return tuple(found)
    return ()


def is_noun(word: str) -> bool:
    return bool(senses(word))


def first_sense(word: str) -> int | None:
    """The word's commonest meaning. Group words by it to find the synonyms among many."""
    found = senses(word)
    return found[0] if found else None


def are_synonyms(first: str, second: str) -> bool:
    """Whether both words usually mean the same thing, as `film` and `movie` do."""
    sense = first_sense(first)
    return sense is not None and sense == first_sense(second)


def information_content(sense: int) -> float:
    """Seco's measure: 0 for the root, 1 for a sense with nothing below it."""
    counts = table().hyponym_counts
    return 1 - math.log(counts[sense]) / math.log(len(counts))


def ancestors(sense: int) -> set[int]:
    """The sense and all that it is a kind or an instance of."""
    return {sense}.union(*map(ancestors, _values_of(sense, table().children, table().parents)))


def noun_similarity(first: str, second: str) -> float:
    """Zhao et al., Eq. 5, for the best pair of senses. It is 0 unless both words are nouns."""
    ours, theirs = _shares_explained(first), _shares_explained(second)
    best = 0.0
    for ancestor in ours.keys() & theirs.keys():
        best = max(best, ours[ancestor], theirs[ancestor])
    return best


@lru_cache(maxsize=2048)
def _shares_explained(word: str) -> dict[int, float]:
    """IC(ancestor) / IC(sense) for each ancestor, with the sense of the word that makes it largest."""
    shares: dict[int, float] = {}
    for sense in senses(word):
        content = information_content(sense)
        for ancestor in ancestors(sense):
            share = 1.0 if ancestor == sense else information_content(ancestor) / content
            shares[ancestor] = max(share, shares.get(ancestor, 0.0))
    return shares


def _values_of(key: int, sorted_keys: Sequence[int], values: Sequence[int]) -> Sequence[int]:
    start = bisect_left(sorted_keys, key)
    return values[start : bisect_right(sorted_keys, key, start)]
