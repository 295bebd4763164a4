"""Time `tagsuggest_import` on generated files of growing size, each in a new process with a new SQLite database."""

import argparse
import io
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from tagsuggest.formats.records import Record
from tagsuggest.formats.writing import WRITERS


def bookmarks(count: int, description_words: int = 20) -> Iterator[Record]:
    """An 8-word title, 4 tags and a description each, drawn by Zipf's law from 50,000 words."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(3, 10))) for _ in range(50_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        host, path, *drawn = chance.choices(words, cum_weights=weights, k=14 + description_words)
        yield Record(
            f"https://{host}.example.org/{path}/{number}",
            title=" ".join(drawn[:8]),
            description=" ".join(drawn[12:]),
            tags=tuple(drawn[8:12]),
            time=datetime(2010, 1, 1, tzinfo=UTC) + timedelta(hours=number),
            public=True,
        )


def measure(file: Path, public: bool) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and the process's peak memory in MB."""
    import django
    from django.conf import settings
    from django.core.management import call_command

    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": file.with_suffix(".sqlite3")}
    settings.configure(
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "tagsuggest"],
        DATABASES={"default": database | {"OPTIONS": {"transaction_mode": "IMMEDIATE", "init_command": pragmas}}},
    )
    django.setup()
    call_command("migrate", verbosity=0)
    wall, cpu = time.perf_counter(), time.process_time()
    call_command("tagsuggest_import", str(file), user="reader", public=public, stdout=io.StringIO())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6  # Linux counts in KiB
    return time.perf_counter() - wall, time.process_time() - cpu, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[25_000, 50_000, 100_000])
    parser.add_argument("--formats", nargs="+", choices=list(WRITERS), default=["html"])
    parser.add_argument("--public", action="store_true", help="share them, so that the public index is built too")
    parser.add_argument("--description-words", type=int, default=20)
    options = parser.parse_args()
    print("format  bookmarks  wall s   CPU s  peak MB  CPU us each")
    for extension in options.formats:
        for size in options.sizes:
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(max_tasks_per_child=1) as pool:
                file = Path(folder, f"bookmarks.{extension}")
                with file.open("w", encoding="utf-8", newline="") as output:
                    output.writelines(WRITERS[extension].write(bookmarks(size, options.description_words)))
                wall, cpu, peak = pool.submit(measure, file, options.public).result()
            print(f"{extension:6} {size:10,} {wall:7.1f} {cpu:7.1f} {peak:8.0f} {cpu / size * 1e6:12.0f}", flush=True)


if __name__ == "__main__":
    main()
