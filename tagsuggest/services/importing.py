"""Importing a bookmark file. An import only adds, so running one again, whole or after a failure, is harmless."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import IO, Any

from django.contrib.auth import get_user_model
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, router, transaction

from tagsuggest.engine.keys import url_key
from tagsuggest.errors import InvalidInput
from tagsuggest.formats.reading import read
from tagsuggest.formats.records import Options, Record, Report, Tally, quote
from tagsuggest.models import UNDATED
from tagsuggest.models.base import DEFAULT_SCOPE, chunked, in_transaction, large_page_cache
from tagsuggest.services.cleaning import clean_scope, user_pk
from tagsuggest.services.drafts import Draft
from tagsuggest.services.import_rules import combine, merge, merge_out_of_sight
from tagsuggest.services.posts import stored_posts, write_drafts
from tagsuggest.services.secrecy import Secrets

# Posts to a transaction: few enough that other writers wait a second or two at most. A commit rewrites much of each
# index however few rows it adds, so a very large file takes larger steps.
BATCH, LARGEST_BATCH = 8000, 20_000
_CACHE_PER_POST = 250  # bytes: about what the indexes on hashed keys take
Batch = list[list[Record]]  # for each post, the entries on its URL
Entries = list[tuple[Record, Draft]]


@dataclass
class Summary:
    """Every entry of the file is counted once: added, updated, unchanged, repeated or skipped."""

    report: Report
    dry_run: bool
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    repeated: int = 0
    new_users: Tally = field(default_factory=Tally)

    @property
    def skipped(self) -> int:
        return sum(tally.count for tally in self.report.skipped.values())


def import_file(
    file: IO[bytes],
    *,
    user: Any = None,
    public: bool = False,
    dry_run: bool = False,
    options: Options | None = None,
    scope: str = DEFAULT_SCOPE,
    progress: Callable[[list[Batch]], Iterable[Batch]] = iter,
) -> Summary:
    """Import for a user or a user name, which overrides the names in a JSON Lines file. Each batch commits alone."""
    clean_scope(scope)
    records, report = read(file, options or Options())
    summary = Summary(report, dry_run)
    owners = _owners(records, user, summary)
    batches = _batches(records, owners)
    cache_bytes = len(records) * _CACHE_PER_POST
    del records  # each batch is freed once it is saved
    secrets = Secrets()
    with large_page_cache(cache_bytes):
        for batch in progress(batches):
            # Drafting between the transactions gives the site's other writers their turn at SQLite's one lock.
            summary = _save(_drafted(batch, owners, public, scope, summary), summary, secrets)
            batch.clear()
    return summary


def _batches(records: Sequence[Record], owners: dict[str, Any]) -> list[Batch]:
    """Owner by owner, so that each one's rows and index entries lie together in the database."""
    by_owner: dict[Any, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        by_owner[owners[record.user]][url_key(record.url)].append(record)
    posts = (on_url for by_url in by_owner.values() for on_url in by_url.values())
    return list(chunked(posts, min(max(BATCH, len(records) // 25), LARGEST_BATCH)))


def _drafted(batch: Batch, owners: dict[str, Any], public: bool, scope: str, summary: Summary) -> dict[int, Entries]:
    drafted = defaultdict(list)
    for record in chain.from_iterable(batch):
        try:
            draft = _draft(record, owners[record.user], public, scope)
        except InvalidInput as error:
            summary.report.skipped[f"its {error.field} is missing or past a limit"].add(record.where, record.url)
        else:
            drafted[draft.source].append((record, draft))
            if not summary.dry_run:
                draft.digest()
    return drafted


def _save(drafted: dict[int, Entries], before: Summary, secrets: Secrets, attempts: int = 5) -> Summary:
    """Save a batch, and give the summary with it counted."""

    def work() -> Summary:
        summary, stored = deepcopy(before), _lock_stored(drafted)
        changes = [_change(entries, stored.get(source), summary) for source, entries in drafted.items()]
        if not summary.dry_run:
            write_drafts(filter(None, changes), secrets=secrets, new=drafted.keys() - stored.keys())
        return summary

    try:
        return in_transaction(work)
    except IntegrityError:
        # Someone has just saved one of the new URLs. Next time the file's entry is merged into their post.
        if attempts == 1:
            raise
        return _save(drafted, before, secrets, attempts - 1)


def _lock_stored(sources: Iterable[int]) -> dict[int, Draft]:
    return {post.source: Draft.of(post) for posts in stored_posts(sources) for post in posts.prefetch_related("links")}


def _owners(records: Sequence[Record], user: Any, summary: Summary) -> dict[str, Any]:
    """For each user name in the file, the primary key of the user who gets those bookmarks."""
    names = dict.fromkeys(record.user for record in records)
    if user is not None:
        return dict.fromkeys(names, _user_named(user, summary) if isinstance(user, str) else user_pk(user))
    if list(names) == [""]:
        raise InvalidInput("This file does not say whose bookmarks it holds. Name their owner.", "user")
    with transaction.atomic(using=router.db_for_write(get_user_model())):
        return {name: _user_named(name, summary) if name else None for name in names}


def _user_named(name: str, summary: Summary) -> Any:
    """The user's primary key, after creating them if need be. In a dry run a new user has only a stand-in."""
    model: Any = get_user_model()
    users = model._default_manager.using(router.db_for_write(model))
    name = model.normalize_username(name)
    longest = model._meta.get_field(model.USERNAME_FIELD).max_length or len(name)
    if not (name.isprintable() and 0 < len(name) <= longest):
        raise InvalidInput(f"{quote(name)} is no user name. Give one of 1 to {longest} printable characters.", "user")
    identity = {model.USERNAME_FIELD: name}
    try:
        for pk in users.filter(**identity).values_list("pk", flat=True):
            return pk
        summary.new_users.add(name)
        return f"new {name}" if summary.dry_run else users.create(**identity, password=make_password(None)).pk
    except (DataError, IntegrityError, ValidationError) as error:
        raise InvalidInput(f"The user {quote(name)} cannot be created ({error}). Create them first.", "user") from None


def _draft(record: Record, owner: Any, public: bool, scope: str) -> Draft:
    return Draft(
        owner,
        record.url,
        record.title,
        record.description,
        tags=record.tags,
        public=public and record.public is not False,
        created=record.time or UNDATED,
        scope=scope,
        notes=record.notes,
        hidden=record.hidden_tags,
        unconfirmed=record.unconfirmed_tags,
    )


def _change(entries: Entries, stored: Draft | None, summary: Summary) -> Draft | None:
    """What to save, if anything, for the file's entries on one URL."""
    record, incoming = entries[0]
    marks = {each.public for each, _ in entries}

    def remark(what: str) -> None:
        summary.report.remarks[what].add(record.where, record.url)

    if len(entries) > 1:
        summary.repeated += len(entries) - 1
        incoming = combine([draft for _, draft in entries], remark)
    if marks == {True} and not (stored or incoming).public:
        remark("marked public in the file, but kept private")
    if stored is None:
        summary.added += 1
        return incoming
    if stored.public and False in marks:
        remark("made private, as the file marks them")
        merged = merge(replace(stored, public=False), incoming, remark)
    elif stored.public and not incoming.public and True not in marks:
        merged = merge_out_of_sight(stored, incoming, remark)
    else:
        merged = merge(stored, incoming, remark)
    if merged == stored:
        summary.unchanged += 1
        return None
    summary.updated += 1
    return merged
