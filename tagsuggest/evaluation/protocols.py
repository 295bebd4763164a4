"""Which posts of a history are known at the start, and which are to be predicted."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tagsuggest.engine.memory import Sample

MOST_TESTS = 2000
REPLAYED_SHARE = 0.2


class Split(NamedTuple):
    past: Sequence[Sample]
    tests: Sequence[Sample]
    saves_tests: bool  # whether each test post joins the past once it has been predicted


def replay(history: Sequence[Sample], most_tests: int = MOST_TESTS) -> Split:
    """The last fifth, post by post, as on a live site. The history is in time order."""
    cut = first_replayed(len(history), most_tests)
    return Split(history[:cut], history[cut:], saves_tests=True)


def first_replayed(posts: int, most_tests: int = MOST_TESTS) -> int:
    return max(int(posts * (1 - REPLAYED_SHARE)), posts - most_tests)


def last_post_out(history: Sequence[Sample], most_tests: int = MOST_TESTS) -> Split:
    """Each user's newest post, with all the others known. Past the limit, users are taken at even steps."""
    newest = sorted({sample.entry.owner: position for position, sample in enumerate(history)}.values())
    count = min(len(newest), most_tests)
    held_out = {newest[step * len(newest) // count] for step in range(count)}
    past = [sample for position, sample in enumerate(history) if position not in held_out]
    return Split(past, [history[position] for position in sorted(held_out)], saves_tests=False)


PROTOCOLS: dict[str, Callable[[Sequence[Sample], int], Split]] = {"replay": replay, "last-post-out": last_post_out}
