from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from tagsuggest.formats.writing import WRITERS
from tagsuggest.management.arguments import find_scope, find_user
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.exporting import bookmarks, records


class Command(BaseCommand):
    help = "Write bookmarks to standard output, private ones and notes included."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", help="whose bookmarks; without it, everyone's, as JSON Lines")
        parser.add_argument("--format", choices=list(WRITERS), default="jsonl")
        parser.add_argument("--scope", default=DEFAULT_SCOPE)

    def handle(self, *, user: str | None, format: str, scope: str, verbosity: int, **options: Any) -> None:
        if user is None and format != "jsonl":
            raise CommandError("Only JSON Lines can say whose each bookmark is. Use --user NAME.")
        owner = None if user is None else find_user(user)
        posts = bookmarks(owner, find_scope(scope))
        quiet = not verbosity or self.stdout.isatty()
        if hasattr(self.stdout, "reconfigure"):
            # A file is UTF-8 whatever the locale, and keeps the line ends that its format asks for.
            self.stdout.reconfigure(encoding="utf-8", newline="")
        progress = tqdm(records(posts), "Exporting", posts.count(), leave=False, disable=quiet or None)
        for piece in WRITERS[format].write(progress):
            self.stdout.write(piece, ending="")
