from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from tagsuggest.formats.writing import WRITERS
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
        model = get_user_model()
        try:
            owner = None if user is None else model._default_manager.get(**{model.USERNAME_FIELD: user})
        except ObjectDoesNotExist:
            raise CommandError(f"There is no user named {user!r}.") from None
        posts = bookmarks(owner, scope)
        quiet = not verbosity or self.stdout.isatty()
        if hasattr(self.stdout, "reconfigure"):
            # A file is UTF-8 whatever the locale, and keeps the line ends that its format asks for.
            self.stdout.reconfigure(encoding="utf-8", newline="")
        progress = tqdm(records(posts), "Exporting", posts.count(), leave=False, disable=quiet or None)
        for piece in WRITERS[format].write(progress):
            self.stdout.write(piece, ending="")
