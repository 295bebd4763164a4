"""The situations that the shipped ranker learns from, made out of real histories."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import hash_key, parse_url
from tagsuggest.engine.text import STOP_WORDS, words
from tools.histories import History

# Their terms allow no commercial use, so nothing that ships is learned from them.
NON_COMMERCIAL = {"lastfm", "movielens"}
SHORT = 50


class Situation(NamedTuple):
    """A history to replay, and the positions of the posts in it that become examples."""

    history: str
    entries: Sequence[Entry]
    asked: set[int]


def situations(histories: Sequence[History], rng: random.Random, scale: float = 1) -> Iterator[Situation]:
    # One history can repeat another's posts, so a post that any of them tests is left out of all.
    tested = {(entry.owner, entry.url) for history in histories for entry in history.entries[history.cut :]}

    def some(name: str, entries: Sequence[Entry], count: int, newest: int = 12_000) -> Situation:
        positions = range(max(0, len(entries) - newest), len(entries))
        return Situation(name, entries, set(rng.sample(positions, min(len(positions), int(count * scale)))))

    for name, everything, cut in histories:
        if name in NON_COMMERCIAL:
            continue
        entries = [entry for entry in everything[:cut] if (entry.owner, entry.url) not in tested]
        is_one_person = len({entry.owner for entry in entries}) == 1
        yield some(name, entries, 3500 if is_one_person else 7000, 20_000)
        # A site's first days.
        for start in rng.choices(range(max(1, len(entries) - SHORT)), k=int(10 * scale)):
            yield Situation(name, entries[start : start + SHORT], set(range(min(SHORT, len(entries)))))
        if not is_one_person and len(entries) > 5000:
            yield some(name, _with_newcomers(entries[-12_000:], rng), 1500, 6000)
            yield some(name, _as_shared_things(entries[-40_000:], by_site=True), 1500)
            yield some(name, _as_shared_things(entries[-40_000:], by_site=False), 2000)


def _with_newcomers(entries: Sequence[Entry], rng: random.Random) -> list[Entry]:
    """Each user now and then goes on under a new name, with no history."""
    lives: Counter[int] = Counter()
    renamed = []
    for entry in entries:
        lives[entry.owner] += rng.random() < 1 / SHORT
        renamed.append(entry._replace(owner=hash_key(str(entry.owner), str(lives[entry.owner]))))
    return renamed


def _as_shared_things(entries: Sequence[Entry], *, by_site: bool) -> list[Entry]:
    """A catalogue in which many people tag the same things, which few bookmarks are.

    Each post becomes one about its site, or about the rarest word of its title that ten titles have.
    """
    titles = Counter(word for entry in entries for word in set(words(entry.title)) - STOP_WORDS)
    things: dict[tuple[int, str], Entry] = {}
    for entry in entries:
        common = [word for word in words(entry.title) if titles[word] >= 10]
        thing = parse_url(entry.url).host if by_site else min(common, key=titles.__getitem__, default="")
        if thing:
            title = f"{hash_key(thing):x}"
            things.setdefault((entry.owner, thing), entry._replace(url=f"thing:{thing}", title=title, description=""))
    return list(things.values())
