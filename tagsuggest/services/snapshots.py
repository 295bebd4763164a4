"""Publishing: one transaction makes a new version serve, and takes out of the log what its index covers."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Count, Max

from tagsuggest.engine.document import ANALYSIS_VERSION
from tagsuggest.engine.index import index_arrays
from tagsuggest.engine.keys import NOBODY
from tagsuggest.errors import TagsuggestError
from tagsuggest.models import Change, Snapshot
from tagsuggest.models.base import DEFAULT_SCOPE, chunked, database, delete_rows
from tagsuggest.models.changes import PUBLISHED, log_changes
from tagsuggest.services.parts import delete_unused_parts, store_part
from tagsuggest.services.reading import public_documents

# An index made by other rules of analysis has another name, and so is never opened.
INDEX = f"index-{ANALYSIS_VERSION:x}"
_ATTEMPTS = 5


def serving(scope: str) -> Snapshot | None:
    return Snapshot.objects.using(database()).filter(scope=scope).order_by("-number").first()


def models_of(snapshot: Snapshot | None) -> dict[str, str]:
    return snapshot.trained_parts if snapshot else {}


def publish_index(scope: str = DEFAULT_SCOPE) -> Snapshot:
    """Index the public posts afresh, beside the models that serve now."""
    return publish(scope, reindex=True)


def publish(
    scope: str, models: Mapping[str, str] | None = None, info: dict[str, Any] | None = None, *, reindex: bool = False
) -> Snapshot:
    """Make these stored models serve, over the current index unless `reindex` asks for a fresh one.

    With None for `models` or `info`, the serving ones carry over. The previous version stays, without its index, if
    it had other models.
    """
    for _ in range(_ATTEMPTS):
        previous = serving(scope)
        index = previous.parts.get(INDEX) if previous and not reindex else None
        # The log is read before the posts, so the index holds at least these changes.
        log = Change.objects.using(database()).filter(scope=scope)
        covered = dict((log.filter(source=PUBLISHED) if index else log).values_list("pk", "source"))
        arrays = {} if index else index_arrays(public_documents(scope))
        snapshot = Snapshot(
            scope=scope,
            number=previous.number + 1 if previous else 1,
            parts=dict(models_of(previous) if models is None else models),
            info=info if info is not None else previous.info if previous else {},
            changes=(previous.changes if previous else 0) + sum(source >= 0 for source in covered.values()),
        )
        # On a conflict another version came first. It may have emptied the log of changes that this index lacks.
        with suppress(IntegrityError), transaction.atomic(using=database()):
            snapshot.parts[INDEX] = index or store_part(arrays)
            _replace(previous, snapshot, covered)
            return snapshot
    raise TagsuggestError(f"Other processes keep publishing models for the scope {scope!r}. Try again when they end.")


def changes_so_far(scope: str | None = None) -> Counter[str]:
    """How many times a post has changed, in this scope or in each."""
    within = {} if scope is None else {"scope": scope}
    indexed = Snapshot.objects.using(database()).filter(**within).values_list("scope").annotate(Max("changes"))
    logged = Change.objects.using(database()).filter(source__gte=0, **within).values_list("scope").annotate(Count("pk"))
    return Counter(dict(indexed)) + Counter(dict(logged))


def _replace(previous: Snapshot | None, snapshot: Snapshot, covered: Collection[int]) -> None:
    snapshot.save(using=database())
    if serving(snapshot.scope) != snapshot:
        raise IntegrityError("The version that had this number has itself been replaced.")
    for chunk in chunked(covered):
        delete_rows(Change, "id", chunk)
    log_changes([(snapshot.scope, PUBLISHED, NOBODY)])
    if previous:
        kept = models_of(previous)
        stored = Snapshot.objects.using(database()).filter(pk=previous.pk)
        if kept and kept != models_of(snapshot):
            stored.update(parts=kept)
        else:
            stored.delete()
        delete_unused_parts(among=set(previous.parts.values()) - set(kept.values()))
