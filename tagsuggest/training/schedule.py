"""When a scope is retrained without anyone asking."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.db import IntegrityError, transaction
from django.db.models import Max
from django.utils import timezone

from tagsuggest import hosts
from tagsuggest.conf import config
from tagsuggest.models import Change, Run, Snapshot, Stage
from tagsuggest.models.base import DEFAULT_SCOPE, database, in_transaction
from tagsuggest.models.runs import State
from tagsuggest.services.snapshots import changes_so_far
from tagsuggest.training.runs import runs
from tagsuggest.training.stages import CENSUS

REST = {State.DONE.value: timedelta(minutes=10), State.FAILED.value: timedelta(hours=1)}
LONGEST_WAIT = timedelta(days=1)
SHARE_OF_POSTS = 0.05


def known_scopes() -> list[str]:
    # A scope with posts has changes in its log, or a snapshot that took them out. The posts take far longer to scan.
    tables = (model.objects.using(database()) for model in (Change, Snapshot))
    stored = (rows.values_list("scope", flat=True).distinct() for rows in tables)
    return sorted(set(hosts.scopes()).union(*stored)) or [DEFAULT_SCOPE]


def collect(scope: str | None = None) -> list[Run]:
    """Ask for the runs that are due, and give all that have not ended, the oldest first."""
    for due, reason, last_pk in list(_due()):
        if scope in (None, due):
            with suppress(IntegrityError):  # a run is wanted already
                in_transaction(partial(_ask_once, due, reason, last_pk))
    return [run for run in runs().filter(is_open=True).order_by("pk") if scope in (None, run.scope)]


def last_censuses(scope: str | None = None) -> dict[str, dict[str, int]]:
    """By scope, how many `posts` and `changes` the last successful retraining saw."""
    stages = Stage.objects.using(database()).filter(name=CENSUS, run__state=State.DONE)
    stages = stages if scope is None else stages.filter(run__scope=scope)
    latest = stages.values("run__scope").annotate(latest=Max("pk")).values("latest")
    return dict(stages.filter(pk__in=latest).values_list("run__scope", "info"))


def _ask_once(scope: str, reason: str, last_pk: int) -> None:
    """Another collector may have started the run since. Only one can hold the wanted row, so take it, then look."""
    if not runs().filter(scope=scope, state=State.WANTED, index_only=True).update(index_only=False, reason=reason):
        runs().create(scope=scope, reason=reason)
    if runs().filter(scope=scope, index_only=False, pk__gt=last_pk).count() > 1:
        transaction.set_rollback(True, using=database())


def _due() -> Iterator[tuple[str, str, int]]:
    """Each scope with the reason, and the id of the retraining that it was judged by."""
    enough = config().RETRAIN_AFTER
    if enough is None:
        return
    changes, censuses, mirrored = changes_so_far(), last_censuses(), hosts.scopes()
    latest = runs().filter(index_only=False).values("scope").annotate(latest=Max("pk")).values("latest")
    last_runs = {run.scope: run for run in runs().filter(pk__in=latest)}
    for scope in sorted({*changes, *mirrored}):
        last, seen = last_runs.get(scope), censuses.get(scope, {"posts": 0, "changes": 0})
        if last is None:
            yield scope, "It has never been trained", 0
        elif last.finished and (waited := timezone.now() - last.finished) > REST[last.state]:
            changed = abs(changes[scope] - seen["changes"])
            if last.state == State.FAILED:
                yield scope, "The last run failed", last.pk
            elif changed >= max(enough, seen["posts"] * SHARE_OF_POSTS):
                yield scope, f"{changed:,} changes since the last run", last.pk
            # A host's models can change with no signal, which only a run's sync finds.
            elif waited > LONGEST_WAIT and (changed or scope in mirrored):
                yield scope, "A day has passed", last.pk
