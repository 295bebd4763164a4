"""Accuracy and latency of the default method, through the public interface, on a new SQLite site for each history.

    python -m benchmarks.replay DATA/*.jsonl.gz [--retrain] [--encoder NAME] [--private] [--last-post-out]

The test posts get five suggestions each from their URL and text, and are then saved, as on a live site.
Times are also given in ORM lookups, a `User.objects.get(pk=...)` timed after each suggestion.
"""

import argparse
import multiprocessing
import statistics
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from tqdm import tqdm

import tagsuggest
from benchmarks.example_site import example_site
from benchmarks.tables import at_most, print_table
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import tag_key
from tagsuggest.engine.memory import Sample
from tagsuggest.evaluation import protocols
from tools.histories import read_history

T = TypeVar("T")
HEADER = ("History", "F1@5", "Median ms", "Median lookups", "99th ÷ median", "First call ms", "Save lookups")
LONG_TEXTS = ("person-1", "stackexchange")


class Figures(NamedTuple):
    history: str
    f1: float
    milliseconds: float
    lookups: float
    tail: float
    first_milliseconds: float
    save_lookups: float


def timed(call: Callable[[], T], into: list[float]) -> T:
    start = perf_counter()
    result = call()
    into.append(perf_counter() - start)
    return result


def suggest(*arguments: Any, **options: Any) -> Any:
    return tagsuggest.suggest(*arguments, **options)  # so that the first call pays for loading the code


def measure(path: Path, options: argparse.Namespace) -> Figures:
    history = read_history(path)
    protocol = protocols.last_post_out if options.last_post_out else protocols.replay
    split = protocol([Sample(entry) for entry in history.entries])
    with example_site() as folder:
        from django.contrib.auth.models import User
        from django.test import override_settings

        from tagsuggest.models.base import chunked
        from tagsuggest.services.drafts import Draft
        from tagsuggest.services.posts import save_drafts
        from tagsuggest.services.snapshots import publish_index

        # The default method uses no topic model, so those get a single sweep.
        override_settings(
            DEBUG=False, TAGSUGGEST={"ENCODER": options.encoder, "SWEEPS": 1, "CACHE_DIR": folder}
        ).enable()
        owners = dict.fromkeys(entry.owner for entry in history.entries)
        users = dict(zip(owners, User.objects.bulk_create(User(username=str(owner)) for owner in owners), strict=True))

        def post(entry: Entry) -> dict[str, Any]:
            text = {"url": entry.url, "title": entry.title, "description": entry.description, "tags": entry.tags}
            return {**text, "public": not options.private, "created": datetime.fromtimestamp(entry.created, UTC)}

        for chunk in chunked(split.past, 5000):
            save_drafts(Draft(users[entry.owner].pk, **post(entry)) for entry, _ in chunk)
        publish_index()
        if options.retrain or options.encoder:
            tagsuggest.retrain()

        hits, suggesting, looking_up, saving = [], list[float](), list[float](), list[float]()
        for entry, _ in split.tests:
            user, fields = users[entry.owner], post(entry)
            text = {name: fields[name] for name in ("url", "title", "description")}
            found = timed(partial(suggest, user, **text, min_score=0, now=fields["created"]), suggesting)
            timed(partial(User.objects.get, pk=user.pk), looking_up)
            chosen = set(map(tag_key, entry.tags))
            right = len(chosen.intersection(tag_key(suggestion.tag) for suggestion in found))
            hits.append((right, len(chosen)))
            if split.saves_tests:
                timed(partial(tagsuggest.save_post, user, **fields), saving)

    median, lookup = statistics.median(suggesting), statistics.median(looking_up)
    tail, save = statistics.quantiles(suggesting, n=100)[98] / median, statistics.median(saving or [0]) / lookup
    from tagsuggest.engine.default.examples import f1_of_hits  # only now, or the first call would find the code loaded

    return Figures(history.name, f1_of_hits(hits), median * 1e3, median / lookup, tail, suggesting[0] * 1e3, save)


def judge(rows: list[Figures]) -> None:
    for what, values, goal in (
        ("suggest, in lookups", [row.lookups for row in rows if row.history not in LONG_TEXTS], 8),
        ("suggest with long texts, in lookups", [row.lookups for row in rows if row.history in LONG_TEXTS], 12),
        ("suggest, 99th percentile ÷ median", [row.tail for row in rows if row.history.startswith("person-")], 5),
        ("save_post, in lookups", [row.save_lookups for row in rows], 20),
    ):
        if values:
            at_most(f"{what}, on the worst history", max(values), goal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--retrain", action="store_true", help="retrain once, before the test posts")
    parser.add_argument("--encoder", help="retrain with this encoder")
    parser.add_argument("--private", action="store_true", help="keep every post private")
    parser.add_argument("--last-post-out", action="store_true", help="test each user's newest post, and save none")
    options = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        rows = list(
            tqdm(pool.imap(partial(measure, options=options), options.files), total=len(options.files), disable=None)
        )
    print_table(HEADER, [[row.history, row.f1, *(f"{value:.1f}" for value in row[2:])] for row in rows])
    judge(rows)


if __name__ == "__main__":
    main()
