from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from tagsuggest import hosts
from tagsuggest.errors import TagsuggestError
from tagsuggest.management.arguments import find_scope
from tagsuggest.models import Batch, Change
from tagsuggest.models.base import DEFAULT_SCOPE, database
from tagsuggest.models.changes import LONG_LOG, index_follows
from tagsuggest.services.backlog import batches
from tagsuggest.services.backlog.proposing import THRESHOLD, propose
from tagsuggest.services.snapshots import publish_index

PREVIEWED = 20


class Command(BaseCommand):
    help = "Propose tags for untagged posts. Without --apply, --undo or --confirm it changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", help="whose posts; without it, all of a host's objects in the scope")
        parser.add_argument("--scope", default=DEFAULT_SCOPE)
        parser.add_argument(
            "--threshold", "--min-score", type=float, help=f"the least probability to apply (default: {THRESHOLD})"
        )
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--dry-run", action="store_true", help="preview, as is the default; -v 2 lists every post")
        action.add_argument("--apply", action="store_true", help="apply the tags, or resume a batch that was stopped")
        action.add_argument("--list", action="store_true", help="list the batches")
        action.add_argument("--undo", type=int, metavar="BATCH", help="remove a batch's unconfirmed tags")
        action.add_argument("--confirm", type=int, metavar="BATCH", help="confirm them, so that they are learned from")

    def handle(self, *, user: str | None, scope: str, threshold: float | None, verbosity: int, **asked: Any) -> None:
        self.verbosity = verbosity
        try:
            owner = owner_named(user, find_scope(scope))
            if asked["list"]:
                self.say("\n".join(map(describe, batches.batches_of(owner, scope))) or "There are no batches.")
            elif asked["undo"] is not None:
                batches.start_undoing(batch := numbered(asked["undo"], owner, scope))
                self.finish(batch)
            elif asked["confirm"] is not None:
                batches.start_confirming(batch := numbered(asked["confirm"], owner, scope))
                self.finish(batch)
            elif not (batch := batches.plan(owner, scope, threshold)).total:
                self.say("There are no untagged posts.")
            elif asked["apply"]:
                batches.start(batch)
                self.finish(batch)
                self.say(f"The tags are unconfirmed. Use --confirm {batch.pk} or --undo {batch.pk}.")
            else:
                self.preview(batch)
        except TagsuggestError as error:
            raise CommandError(error) from None

    def preview(self, batch: Batch) -> None:
        ids = batches.remaining(batch)
        posts = tags = 0
        lines = []
        for post, found in self.progress(propose(ids, batch.threshold), desc="Previewing", total=len(ids)):
            posts, tags = posts + bool(found), tags + len(found)
            if found and (posts <= PREVIEWED or self.verbosity > 1):
                proposed = ", ".join(f"{printable(one.tag)} {one.score:.0%}" for one in found)
                lines.append(f"{printable(str(post))[:100]}\n    {proposed}")
        if posts > len(lines):
            lines.append(f"and {posts - len(lines):,} more, which -v 2 lists.")
        outcome = f"{posts:,} of {len(ids):,} untagged posts would get {counted(tags, 'tag')}"
        lines.append(f"At {batch.threshold:g}, {outcome}.")
        self.say("\n".join([*lines, f"Nothing was changed. Use --apply to {'resume' if batch.pk else 'apply'}."]))

    @index_follows()
    def finish(self, batch: Batch) -> None:
        with self.progress(desc=batch.get_state_display(), initial=batch.done, total=batch.total) as bar:
            try:
                for refusals in batches.work(batch):
                    bar.update(batch.done - bar.n)
                    for post, reason in refusals.items():
                        self.stderr.write(printable(f"Left {str(post)!r} as it was: {reason}"))
            except KeyboardInterrupt:
                raise CommandError(f"{batch} was stopped. Run the same command to resume.", returncode=130) from None
        if batch.is_unfinished:
            raise CommandError(f"Another process has taken over {str(batch).lower()}. See how it stands with --list.")
        self.say(describe(batch))
        if Change.objects.using(database()).filter(scope=batch.scope)[LONG_LOG:].exists():
            publish_index(batch.scope)

    def progress(self, items: Any = None, **options: Any) -> Any:
        return tqdm(items, unit="post", leave=False, disable=not self.verbosity or None, **options)

    def say(self, text: str) -> None:
        if self.verbosity:
            self.stdout.write(text)


def owner_named(name: str | None, scope: str) -> Any:
    if name is None:
        if not hosts.is_writable(scope):
            raise CommandError(
                f"The scope {scope!r} has no model whose tags can be written. For bookmarks, use --user NAME."
            )
        return None
    model = get_user_model()
    try:
        return model._default_manager.get(**{model.USERNAME_FIELD: name}).pk
    except ObjectDoesNotExist:
        raise CommandError(f"There is no user named {name!r}.") from None


def numbered(number: int, owner: Any, scope: str) -> Batch:
    try:
        return batches.batches_of(owner, scope).get(pk=number)
    except Batch.DoesNotExist:
        raise CommandError(f"There is no batch {number} for this user and scope. --list shows theirs.") from None


def describe(batch: Batch) -> str:
    state = f"{batch.state}, {batch.done:,} of {batch.total:,} posts done" if batch.is_unfinished else batch.state
    return (
        f"{batch} ({batch.created:%Y-%m-%d}, threshold {batch.threshold:g}): "
        f"{counted(batch.tags_applied, 'tag')} on {counted(batch.posts_tagged, 'post')}, {state}."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """A page's title must not steer the terminal."""
    return "".join(char if char.isprintable() else " " for char in text)
