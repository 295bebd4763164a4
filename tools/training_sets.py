"""The situations that the shipped ranker learns from, made out of real histories."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import parse_url
from tagsuggest.engine.text import STOP_WORDS, term, words
from tools.histories import History

# Their terms allow no commercial use, so nothing that ships is learned from them.
NON_COMMERCIAL = {"lastfm", "movielens"}
SHORT = 50
DAY, MONTH = 86_400, 30 * 86_400
STRANGERS_POSTS = (1, 3, 10, 30, 100, 300, 1000, 3000)


class Situation(NamedTuple):
    """A history to replay, and the positions of the posts in it that become examples."""

    history: str
    entries: Sequence[Entry]
    asked: set[int]
    learning: bool = True
    private: Collection[int] = ()


def situations(histories: Sequence[History], rng: random.Random) -> Iterator[Situation]:
    # One history can repeat another's posts, so a post that any of them tests is left out of all.
    tested = {(entry.owner, entry.url) for history in histories for entry in history.entries[history.cut :]}

    def some(name: str, entries: Sequence[Entry], count: int, newest: int = 12_000) -> Situation:
        positions = range(max(0, len(entries) - newest), len(entries))
        return Situation(name, entries, set(rng.sample(positions, min(len(positions), count))))

    usable = {
        name: [entry for entry in everything[:cut] if (entry.owner, entry.url) not in tested]
        for name, everything, cut in histories
        if name not in NON_COMMERCIAL
    }
    for name, entries in usable.items():
        is_one_person = len({entry.owner for entry in entries}) == 1
        yield some(name, entries[-40_000:], 5000 if is_one_person else 10_000)
        if is_one_person:
            # A backlog: posts are asked about long after the last one that was learned.
            for start in rng.sample(range(len(entries) // 4, len(entries) * 9 // 10), 10):
                later = range(start, min(len(entries), start + len(entries) // 4))
                yield Situation(name, entries, set(rng.sample(later, len(later) // 6)), learning=False)
            yield some(name, _without_times(entries[-3000:], rng.choice([DAY, MONTH])), 300)
        for number in range(30):
            first_days = _first_days(entries, rng, few_subjects=number % 2 == 0)
            yield Situation(name, first_days, set(range(len(first_days))))
        if not is_one_person and len(entries) > 5000:
            yield some(name, _with_newcomers(entries[-12_000:], rng), 1500, 6000)
            for by_site, count in ((True, 1500), (False, 2000)):
                things = _as_shared_things(entries[-25_000:], by_site=by_site)
                yield some(name, things, count)
                yield some(name, _without_times(things, MONTH), 1000)
    yield from _with_private_posts(usable, rng)
    for name, entries in usable.items():
        if len({entry.owner for entry in entries}) > 1 and len(entries) > 5000:
            things = _as_shared_things(entries[-40_000:], by_site=False, fewest=3)
            yield some(name, _with_opaque_names(things), 3000)


def _with_private_posts(histories: dict[str, list[Entry]], rng: random.Random) -> Iterator[Situation]:
    """Posts are private by default, so what is public often has little to do with the asker."""
    for name, entries in histories.items():
        owners = sorted({entry.owner for entry in entries})
        if len(owners) > 1:
            posts, shy = entries[-12_000:], set(rng.sample(owners, len(owners) // 2))
            private = {at for at, entry in enumerate(posts) if entry.owner in shy}
            yield Situation(name, posts, set(rng.sample(range(len(posts)), len(posts) // 6)), private=private)
            continue
        elsewhere = [[entry for entry in other if entry.owner != owners[0]] for other in histories.values()]
        for count in STRANGERS_POSTS * 2:
            others = rng.choice([other for other in elsewhere if other])
            strangers = others[rng.randrange(max(1, len(others) - count)) :][:count]
            end = rng.randrange(len(entries) // 4, len(entries))
            later = range(max(0, end - 300), end)
            asked = set(rng.sample(later, len(later) // 4))
            yield _among(strangers, Situation(name, entries[:end], asked, learning=rng.random() < 0.8), rng)
            first_days = _first_days(entries, rng, few_subjects=rng.random() < 0.5)
            yield _among(strangers, Situation(name, first_days, set(range(len(first_days)))), rng)


def _among(strangers: Sequence[Entry], alone: Situation, rng: random.Random) -> Situation:
    """One person's situation, on a site where others share posts. The person shares few of their own, or none."""
    latest, shared = rng.choice([min(alone.asked), max(alone.asked)]), rng.choice([0, 0, 0, 0.1, 0.6])
    arrivals = Counter(rng.randint(0, latest) for _ in strangers)
    waiting = iter(strangers)
    entries: list[Entry] = []
    asked, private = set(), set()
    for at, entry in enumerate(alone.entries):
        entries += [other._replace(created=max(0, entry.created - 600)) for other in islice(waiting, arrivals[at])]
        if at in alone.asked:
            asked.add(len(entries))
        if rng.random() >= shared:
            private.add(len(entries))
        entries.append(entry)
    return Situation(alone.history, entries, asked, alone.learning, private)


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


def _without_times(entries: Sequence[Entry], step: int) -> list[Entry]:
    """Many a source keeps only the day or the month, which hides the order of the latest posts."""
    return [entry._replace(created=entry.created // step * step) for entry in entries]


def _with_newcomers(entries: Sequence[Entry], rng: random.Random) -> list[Entry]:
    """Each user now and then goes on under a new name, with no history."""
    lives: Counter[int] = Counter()
    renamed = []
    for entry in entries:
        lives[entry.owner] += rng.random() < 1 / SHORT
        renamed.append(entry._replace(owner=entry.owner ^ lives[entry.owner]))
    return renamed


def _as_shared_things(entries: Sequence[Entry], *, by_site: bool, fewest: int = 10) -> list[Entry]:
    """A catalogue in which many people tag the same things, which few bookmarks are.

    Each post becomes one about its site, or about the rarest word of its title that `fewest` titles have.
    """
    titles = Counter(word for entry in entries for word in set(words(entry.title)) - STOP_WORDS)
    things: dict[tuple[int, str], Entry] = {}
    for entry in entries:
        common = [word for word in words(entry.title) if titles[word] >= fewest]
        thing = parse_url(entry.url).host if by_site else min(common, key=titles.__getitem__, default="")
        if thing:
            things.setdefault((entry.owner, thing), entry._replace(url=f"thing:{thing}", title=thing, description=""))
    return list(things.values())


def _with_opaque_names(things: Sequence[Entry]) -> list[Entry]:
    """The name of a film or a band does not spell out its tags. Only other people's posts on it can tell them.

    The things are those that several people have tagged.
    """
    taggers = Counter(entry.url for entry in things)
    return [entry._replace(title=f"x{term(entry.title):x}"[:9]) for entry in things if taggers[entry.url] > 2]
