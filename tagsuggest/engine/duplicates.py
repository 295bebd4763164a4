"""Which of one person's tags probably mean the same."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from tagsuggest.engine.keys import tag_key
from tagsuggest.engine.text import twin_key
from tagsuggest.engine.wordnet import first_sense, is_noun

KINDS = ("spelling", "ending", "typo", "synonym")  # the surest first
# Shorter tags are one letter apart by chance: `css` and `rss`, `java` and `lava`.
TYPO_LENGTHS = range(5, 41)
TYPO_RARITY = 3


class Duplicate(NamedTuple):
    kind: str
    rarer: str
    commoner: str


def duplicates(uses: Mapping[str, int], distinct: Callable[[str, str], bool] = lambda *pair: False) -> list[Duplicate]:
    """Each tag at most once as the rarer one, beside the most used tag that it resembles and isn't `distinct` from."""
    tags = sorted(uses, key=lambda tag: (-uses[tag], len(tag), tag))
    found: dict[str, Duplicate] = {}
    for pair in (*_twins(tags), *_typos(tags, uses), *_synonyms(tags)):
        if not distinct(pair.rarer, pair.commoner):
            found.setdefault(pair.rarer, pair)
    return sorted(found.values(), key=lambda pair: (KINDS.index(pair.kind), -uses[pair.commoner], pair.commoner))


def _twins(tags: list[str]) -> Iterator[Duplicate]:
    for rarer, commoner in _sharing(tags, lambda tag: [twin_key(tag)]):
        yield Duplicate("spelling" if _letters(rarer) == _letters(commoner) else "ending", rarer, commoner)


def _synonyms(tags: list[str]) -> Iterator[Duplicate]:
    # WordNet reads short tags as symbols and states: `ai`, `ca`, `os`.
    nouns = [tag for tag in tags if len(tag) > 2 and is_noun(tag)]
    return (Duplicate("synonym", *pair) for pair in _sharing(nouns, lambda tag: [first_sense(tag)]))


def _typos(tags: list[str], uses: Mapping[str, int]) -> Iterator[Duplicate]:
    compared = [tag for tag in tags if len(tag) in TYPO_LENGTHS]
    for rarer, commoner in _sharing(compared, _slips, sum(uses[tag] >= TYPO_RARITY for tag in compared)):
        if uses[rarer] * TYPO_RARITY <= uses[commoner] and not is_noun(rarer):
            yield Duplicate("typo", rarer, commoner)


def _slips(tag: str) -> Iterator[str]:
    """Two tags share one of these if a letter after the first is added, lost, changed or swapped with the next."""
    key = tag_key(tag)
    for at in range(1, len(key) + 1):
        yield f"{key[:at]}\0{key[at:]}"
        if key[at : at + 1].isalpha():
            yield f"{key[:at]}\0{key[at + 1 :]}"
            if key[at + 1 : at + 2].isalpha():
                yield f"{key[:at]}\0{''.join(sorted(key[at : at + 2]))}\0{key[at + 2 :]}"


def _sharing(
    tags: list[str], keys: Callable[[str], Iterable[Hashable]], among_first: float = math.inf
) -> Iterator[tuple[str, str]]:
    """Each tag with the earlier ones that share a key with it, the earliest first."""
    places: dict[Hashable, list[int]] = defaultdict(list)
    for place, tag in enumerate(tags):
        its_keys = set(keys(tag))
        # Three of each are plenty to choose from, and keep the work linear.
        for earlier in sorted({earlier for key in places.keys() & its_keys for earlier in places[key][:3]}):
            yield tag, tags[earlier]
        for key in its_keys if place < among_first else ():
            places[key].append(place)


def _letters(tag: str) -> str:
    return "".join(filter(str.isalnum, tag_key(tag)))
