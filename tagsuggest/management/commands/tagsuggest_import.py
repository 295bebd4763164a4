import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from tagsuggest.engine.memo import roomy_memos
from tagsuggest.errors import InvalidInput, TagsuggestError
from tagsuggest.formats.records import DATE_ORDERS, TAG_SEPARATORS, Options
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.models.changes import index_follows
from tagsuggest.services.importing import Summary, import_file
from tagsuggest.services.snapshots import publish_index

FLAGS = {
    "encoding": "--encoding NAME",
    "date_order": "--date-order day-first or --date-order month-first",
    "user": "--user NAME",
}


@contextmanager
def no_collections() -> Iterator[None]:
    """The garbage collector would go over every record again and again, and find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Command(BaseCommand):
    help = "Import a bookmark export. The format is told from the content. Running it again adds no duplicates."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="the export, plain or gzipped, or - for standard input")
        parser.add_argument("--user", help="the owner, created if need be; a JSON Lines file can name its own")
        parser.add_argument("--public", action="store_true", help="share those that the file does not mark private")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and change nothing")
        parser.add_argument("--folders-as-tags", action="store_true", help="tag each bookmark with its folders")
        parser.add_argument("--encoding", default="", help="for a file in a legacy encoding, such as cp1252")
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2024")
        parser.add_argument("--tag-separator", choices=list(TAG_SEPARATORS), help="what stands between tags")
        parser.add_argument("--scope", default=DEFAULT_SCOPE)

    @no_collections()
    @roomy_memos()
    @index_follows()
    def handle(self, *, file: str, user: str | None, public: bool, dry_run: bool, scope: str, **given: Any) -> None:
        options = Options(
            encoding=given["encoding"],
            date_order=given["date_order"] or "",
            tag_separator=given["tag_separator"] or "",
            folders_as_tags=given["folders_as_tags"],
        )
        progress = partial(tqdm, desc="Importing", unit="batch", leave=False, disable=not given["verbosity"] or None)
        try:
            with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as opened:
                summary = import_file(
                    opened, user=user, public=public, dry_run=dry_run, options=options, scope=scope, progress=progress
                )
            if given["verbosity"]:
                self.stdout.write(describe(summary))
            if not dry_run:
                publish_index(scope)
        except InvalidInput as error:
            raise CommandError(f"{error} Use {FLAGS[error.field]}." if error.field in FLAGS else error) from None
        except (OSError, TagsuggestError) as error:
            raise CommandError(error) from None


def describe(summary: Summary) -> str:
    report = summary.report
    lines = [
        *(["Dry run: nothing was saved."] if summary.dry_run else []),
        f"Read {report.entries:,} {'entry' if report.entries == 1 else 'entries'} ({report.format}):",
        f"{summary.added:9,} added",
        f"{summary.updated:9,} updated",
        f"{summary.unchanged:9,} already saved",
        f"{summary.repeated:9,} merged with an earlier entry for the same URL",
        f"{summary.skipped:9,} skipped",
        *(f"{tally.count:13,} {reason} ({tally})" for reason, tally in report.skipped.items()),
    ]
    new_users = {"added as users, without a password": summary.new_users} if summary.new_users.count else {}
    remarks = report.remarks | new_users
    if remarks:
        lines += ["Also:", *(f"{tally.count:9,} {remark} ({tally})" for remark, tally in remarks.items())]
    return "\n".join(lines)
