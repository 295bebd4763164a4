"""Time `tagsuggest_import` on one person's files of growing size, each in a new process with a new SQLite database.

The bookmarks are generated, or with --real taken from histories, one after another.
"""

import argparse
import io
import random
import resource
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import accumulate, product
from pathlib import Path

from tqdm import tqdm

from benchmarks.tables import at_most, print_table
from tagsuggest.engine.keys import url_key
from tagsuggest.formats.reading import read
from tagsuggest.formats.records import Options, Record
from tagsuggest.formats.writing import WRITERS


def bookmarks(count: int) -> Iterator[Record]:
    """An 8-word title, 4 tags and a 20-word description each, drawn by Zipf's law from 50,000 words."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(3, 10))) for _ in range(50_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        host, path, *drawn = chance.choices(words, cum_weights=weights, k=34)
        yield Record(
            f"https://{host}.example.org/{path}/{number}",
            title=" ".join(drawn[:8]),
            description=" ".join(drawn[12:]),
            tags=tuple(drawn[8:12]),
            time=datetime(2010, 1, 1, tzinfo=UTC) + timedelta(hours=number),
            public=True,
        )


def real_bookmarks(histories: Sequence[Path], count: int) -> list[Record]:
    by_url: dict[str, Record] = {}
    for path in histories:
        with path.open("rb") as file:
            by_url |= {url_key(record.url): record for record in read(file, Options())[0]}
    if len(by_url) < count:
        raise SystemExit(f"These histories hold only {len(by_url):,} different URLs.")
    return list(by_url.values())[:count]


def write(file: Path, size: int, histories: Sequence[Path] | None) -> None:
    records = real_bookmarks(histories, size) if histories else bookmarks(size)
    with file.open("w", encoding="utf-8", newline="") as output:
        output.writelines(WRITERS[file.suffix[1:]].write(records))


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
    parser.add_argument("--real", nargs="+", type=Path, metavar="HISTORY")
    options = parser.parse_args()
    rows = []
    for extension, size in tqdm(list(product(options.formats, options.sizes)), disable=None):
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            file = Path(folder, f"bookmarks.{extension}")
            pool.submit(write, file, size, options.real).result()
            rows.append((extension, size, *pool.submit(measure, file, options.public).result()))
    cells = [(name, f"{size:,}", f"{wall:.1f}", f"{cpu:.1f}", round(peak)) for name, size, wall, cpu, peak in rows]
    print_table(("Format", "Bookmarks", "Seconds", "CPU seconds", "Peak MB"), cells)
    for extension, size, wall, _, peak in rows:
        if size == 100_000:
            at_most(f"Importing 100,000 as {extension}, s", wall, 20)
            at_most(f"Importing 100,000 as {extension}, peak MB", peak, 500)


if __name__ == "__main__":
    main()
