"""How long `tagsuggest.suggest` takes with each method, and `tagsuggest.related`, on SQLite.

All but a history's last posts are imported as public and trained on. Each of the last is then put to every method.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

import tagsuggest
from benchmarks.tables import print_table
from tagsuggest.engine.document import Entry
from tagsuggest.engine.trainers import TRAINERS, Options
from tagsuggest.evaluation.histories import from_file


def start_django(folder: Path) -> None:
    import django
    from django.conf import settings
    from django.core.management import call_command

    settings.configure(
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "tagsuggest"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db.sqlite3"}},
        TAGSUGGEST={"CACHE_DIR": folder, "RETRAIN_AFTER": None},
    )
    django.setup()
    call_command("migrate", verbosity=0)


def publish_models(entries: list[Entry]) -> None:
    """Quicker than a whole run. Sweeps change what a model holds, and not its size."""
    from tagsuggest.services.parts import store_part
    from tagsuggest.services.snapshots import publish

    models = {name: train(entries, Options(sweeps=10), lambda done, total: None) for name, train in TRAINERS.items()}
    publish("default", {name: store_part(model) for name, model in models.items()}, reindex=True)


def measure(path: Path, queries: int) -> dict[str, list[float]]:
    """Each call's CPU milliseconds, by method."""
    entries = [sample.entry for sample in from_file(path)]
    with tempfile.TemporaryDirectory() as folder:
        start_django(Path(folder))
        from django.contrib.auth.models import User

        from tagsuggest.engine.methods import METHODS
        from tagsuggest.models.base import chunked
        from tagsuggest.services.drafts import Draft
        from tagsuggest.services.posts import save_drafts

        owners = {entry.owner for entry in entries}
        users = dict(zip(owners, User.objects.bulk_create(User(username=str(owner)) for owner in owners), strict=True))
        for chunk in chunked(entries[:-queries]):
            save_drafts(
                Draft(users[owner].pk, url, title, description, tags, True, datetime.fromtimestamp(created, UTC))
                for owner, url, title, description, tags, created in chunk
            )
        publish_models(entries[:-queries])

        times = defaultdict(list)
        for entry in tqdm(entries[-queries:], leave=False, disable=None):
            user = users[entry.owner]
            suggest = partial(tagsuggest.suggest, user, url=entry.url, title=entry.title, description=entry.description)
            suggest()  # A user's first request builds their index, whatever the method.
            calls: dict[str, Callable[[], object]] = {name: partial(suggest, method=name) for name in METHODS}
            calls["related()"] = partial(tagsuggest.related, user, entry.url)
            for name, call in calls.items():
                start = time.process_time()
                call()
                times[name].append((time.process_time() - start) * 1e3)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--queries", type=int, default=200)
    options = parser.parse_args()
    columns = []
    for path in options.files:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            columns.append(pool.apply(measure, (path, options.queries)))
    print_table(
        ["Median (99th percentile), ms", *(path.name.partition(".")[0] for path in options.files)],
        (
            [name, *("{:.1f} ({:.1f})".format(*np.percentile(times[name], [50, 99])) for times in columns)]
            for name in columns[0]
        ),
    )


if __name__ == "__main__":
    main()
