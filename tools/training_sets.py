"""The situations that the shipped ranker learns from, made out of real histories."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import parse_url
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
    learning: bool = True


def situations(histories: Sequence[History], rng: random.Random) -> Iterator[Situation]:
    # One history can repeat another's posts, so a post that any of them tests is left out of all.
    tested = {(entry.owner, entry.url) for history in histories for entry in history.entries[history.cut :]}

    def some(name: str, entries: Sequence[Entry], count: int, newest: int = 12_000) -> Situation:
        positions = range(max(0, len(entries) - newest), len(entries))
        return Situation(name, entries, set(rng.sample(positions, min(len(positions), count))))

    for name, everything, cut in histories:
        if name in NON_COMMERCIAL:
            continue
        entries = [entry for entry in everything[:cut] if (entry.owner, entry.url) not in tested]
        is_one_person = len({entry.owner for entry in entries}) == 1
        yield some(name, entries[-40_000:], 3500 if is_one_person else 7000)
        if is_one_person:
            # A backlog: posts are asked about long after the last one that was learned.
            for start in rng.sample(range(len(entries) // 4, len(entries) * 9 // 10), 4):
                later = range(start, min(len(entries), start + len(entries) // 4))
                yield Situation(name, entries, set(rng.sample(later, len(later) // 6)), learning=False)
        for number in range(30):
            first_days = _first_days(entries, rng, few_subjects=number % 2 == 0)
            yield Situation(name, first_days, set(range(len(first_days))))
        if not is_one_person and len(entries) > 5000:
            yield some(name, _with_newcomers(entries[-12_000:], rng), 1500, 6000)
            yield some(name, _as_shared_things(entries[-25_000:], by_site=True), 1500)
            yield some(name, _as_shared_things(entries[-25_000:], by_site=False), 2000)


def author(entry: Entry) -> int:
    """The same for a user under each name that `_with_newcomers` gives them."""
    return entry.owner >> 16


def _first_days(entries: Sequence[Entry], rng: random.Random, *, few_subjects: bool) -> list[Entry]:
    """A new site's posts. Some histories start without dates, and some links are saved twice."""
    later = entries[rng.randrange(max(1, len(entries) - SHORT)) :]
    if few_subjects:
        subjects = {rng.choice(entry.tags) for entry in later[: rng.randint(2, 5)]}
        later = [entry for entry in later if subjects.intersection(entry.tags)]
    posts = list(later[: rng.choice([8, 20, SHORT])])
    if rng.random() < 0.1:
        posts[: len(posts) // 2] = [entry._replace(created=0) for entry in posts[: len(posts) // 2]]
    at = rng.randrange(len(posts))
    again = rng.choice(posts[: at + 1])
    return [*posts[: at + 1], again._replace(created=posts[at].created + 60), *posts[at + 1 :]]


def _with_newcomers(entries: Sequence[Entry], rng: random.Random) -> list[Entry]:
    """Each user now and then goes on under a new name, with no history."""
    lives: Counter[int] = Counter()
    renamed = []
    for entry in entries:
        lives[entry.owner] += rng.random() < 1 / SHORT
        renamed.append(entry._replace(owner=entry.owner ^ lives[entry.owner]))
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
            things.setdefault((entry.owner, thing), entry._replace(url=f"thing:{thing}", title=thing, description=""))
    return list(things.values())
