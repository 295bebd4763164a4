from itertools import islice
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from tagsuggest import hosts
from tagsuggest.engine.memo import roomy_memos
from tagsuggest.hosts import registry


class Command(BaseCommand):
    help = "Mirror the registered models' objects: the first load, and any change that sent no signal."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--scope", help="only this scope, such as blog.article")

    @roomy_memos()
    def handle(self, *args: Any, scope: str | None, verbosity: int, **options: Any) -> None:
        if not registry.hosts:
            self.stdout.write("Nothing to sync. Call tagsuggest.register in an AppConfig's ready() to add a model.")
            return
        if scope is not None and not registry.feeding(scope):
            raise CommandError(f"No model has the scope {scope!r}. Choose from: {', '.join(hosts.scopes())}.")
        with tqdm(desc="Syncing", unit=" objects", leave=False, disable=None if verbosity else True) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            synced = hosts.sync(scope, show)
        if verbosity:
            self.stdout.write(
                f"Checked {synced.objects:,} objects: {synced.saved:,} saved, {synced.deleted:,} removed."
            )
        if synced.failed:
            examples = "".join(f"\n  {name}: {error!r}" for name, error in islice(synced.failed.items(), 5))
            raise CommandError(f"{len(synced.failed):,} could not be read. Check the register call.{examples}")
