"""What the app costs a taggit site: start-up time, queries for each save, and a sync against an import."""

import argparse
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction

from benchmarks.importing import bookmarks
from tagsuggest.formats.writing import WRITERS

MODELS = """
from django.conf import settings
from django.db import models
from taggit.managers import TaggableManager

class Link(models.Model):
    url, title, description = models.TextField(), models.TextField(), models.TextField()
    created = models.DateTimeField()
    tags = TaggableManager()

if "tagsuggest" in settings.INSTALLED_APPS:
    import tagsuggest
    tagsuggest.register(Link, tags="tags", title="title", description="description", url="url", created="created")
"""
START = """
import sys, time, django
from django.conf import settings
settings.configure(INSTALLED_APPS=sys.argv[1:], DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3"}})
started = time.process_time()
django.setup()
print(time.process_time() - started)
"""
APPS = [f"django.contrib.{app}" for app in ("admin", "auth", "contenttypes")] + ["taggit", "links"]


def start_up(folder: Path, repeats: int) -> None:
    # With cached bytecode, as pip leaves an installed package.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}

    def setup(*more: str) -> float:
        command = [sys.executable, "-c", START, *APPS, *more]
        return 1000 * float(subprocess.check_output(command, cwd=folder, env=environment))

    setup("tagsuggest")
    pairs = [(setup(), setup("tagsuggest")) for _ in range(repeats)]
    without, added = statistics.median(a for a, _ in pairs), statistics.median(b - a for a, b in pairs)
    print(f"django.setup(): {without:.0f} ms of CPU, and {added:.0f} ms more with the app and a register call")


def queries_of_a_save(tags: int) -> int:
    """Creating an object and tagging it, in one transaction."""
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        with transaction.atomic():
            link: Any = (
                apps.get_app_config("links")
                .get_model("Link")
                ._default_manager.create(title="Tea", created="2020-01-01T00:00Z")
            )
            link.tags.add(*(f"tag {number}" for number in range(tags)))
        committed = next(at for at, query in enumerate(queries.captured_queries, 1) if query["sql"] == "COMMIT")
    return len(queries) - committed


def fill(size: int) -> None:
    link: Any = apps.get_app_config("links").get_model("Link")
    item, tag = link.tags.through, link.tags.through.tag_model()
    records = list(bookmarks(size))
    ids = {name: pk for pk, name in enumerate({name for record in records for name in record.tags}, 1)}
    kind = apps.get_model("contenttypes", "ContentType").objects.get_for_model(link).pk
    tag.objects.bulk_create(tag(pk=pk, name=name, slug=name) for name, pk in ids.items())
    link.objects.bulk_create(link(pk, r.url, r.title, r.description, r.time) for pk, r in enumerate(records, 1))
    pairs = ((pk, name) for pk, record in enumerate(records, 1) for name in dict.fromkeys(record.tags))
    item.objects.bulk_create(item(object_id=pk, content_type_id=kind, tag_id=ids[name]) for pk, name in pairs)


def timed(label: str, *command: str, **options: Any) -> float:
    wall, cpu = time.perf_counter(), time.process_time()
    call_command(*command, stdout=io.StringIO(), **options)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU", flush=True)
    return cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--starts", type=int, default=15)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "links").mkdir()
        (folder / "links" / "models.py").write_text(MODELS)
        start_up(folder, options.starts)

        sys.path.insert(0, name)
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
        database = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "site.sqlite3"}
        settings.configure(
            INSTALLED_APPS=[*APPS, "tagsuggest"],
            DATABASES={"default": database | {"OPTIONS": {"transaction_mode": "IMMEDIATE", "init_command": pragmas}}},
            TAGSUGGEST={"CACHE_DIR": folder / "cache"},
        )
        django.setup()
        call_command("migrate", run_syncdb=True, verbosity=0)
        file = folder / "bookmarks.jsonl"
        with file.open("w", encoding="utf-8") as output:
            output.writelines(WRITERS["jsonl"].write(bookmarks(options.size)))
        importing = timed(f"Import {options.size:,}", "tagsuggest_import", str(file), user="reader", public=True)
        call_command("flush", interactive=False, verbosity=0)
        fill(options.size)
        syncing = timed(f"Sync {options.size:,}", "tagsuggest_sync")
        print(f"The sync takes {syncing / importing:.2f} times the import's CPU time")
        timed("Sync again, with nothing changed", "tagsuggest_sync")
        for tags in (1, 10, 100):
            print(f"Mirroring a new object with {tags} tags: {queries_of_a_save(tags)} queries")


if __name__ == "__main__":
    main()
