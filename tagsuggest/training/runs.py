"""A run's life as rows: asking for one, starting it, finding its next stages, and ending it."""

import time
from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from tagsuggest.conf import config
from tagsuggest.models import Run, Stage
from tagsuggest.models.base import database
from tagsuggest.models.runs import State
from tagsuggest.services.cleaning import clean_scope
from tagsuggest.training.leases import LEASE_SECONDS, is_held, is_lost
from tagsuggest.training.stages import stages_for

MOST_ATTEMPTS = 3
RUNS_KEPT = 50


def runs() -> QuerySet[Run]:
    return Run.objects.using(database())


def want_run(
    scope: str, reason: str, *, index_only: bool = False, options: Mapping[str, Any] | None = None
) -> tuple[Run, bool]:
    """The scope's next run, and whether it is new. Requests that come before it starts share it."""
    wanted = runs().filter(scope=clean_scope(scope), state=State.WANTED)
    asked = {"reason": reason, "index_only": index_only, "options": dict(options or {})}
    while True:
        run = wanted.first()
        if run is None:
            try:
                with transaction.atomic(using=database()):
                    return runs().create(scope=scope, **asked), True
            except IntegrityError:
                continue
        asks_for_more = not index_only and (run.index_only or options)
        if not asks_for_more:
            return run, False
        if wanted.filter(pk=run.pk).update(**asked):
            return runs().get(pk=run.pk), False


def ready_stages(scope: str) -> list[Stage]:
    """Move the scope's runs on as far as rows alone can, and give the stages that now need a worker."""
    while run := _running_or_started(scope):
        unfinished = list(run.stages.using(database()).exclude(state=State.DONE))
        if not unfinished:
            end_run(run)
        elif cause := _cause_of_failure(unfinished):
            end_run(run, cause)
        else:
            return [stage for stage in unfinished if stage.phase == unfinished[0].phase and not is_held(stage)]
    return []


def end_run(run: Run, error: str = "") -> None:
    """With an error the run has failed, and whoever still works on it loses their lease."""
    ending = {"state": State.FAILED if error else State.DONE, "finished": timezone.now()}
    with transaction.atomic(using=database()):
        if runs().filter(pk=run.pk, is_open=True).update(**ending, is_open=None, error=error):
            Stage.objects.using(database()).filter(run=run, state=State.RUNNING).update(**ending)
    # Each kind apart, so that frequent indexing never pushes the last retraining out of the history.
    ended = runs().filter(scope=run.scope, index_only=run.index_only, is_open=None).order_by("-pk")
    if old := list(ended.values_list("pk", flat=True)[RUNS_KEPT:]):
        runs().filter(pk__in=old).delete()


def why_abandoned(run: Run) -> str:
    """Empty unless the run is marked as running and nobody works on it."""
    stages = list(run.stages.all())
    if run.state != State.RUNNING or run.started is None or any(map(is_held, stages)):
        return ""
    if lost := [stage.name for stage in stages if is_lost(stage)]:
        return f"Its worker died or hung during {', '.join(lost)}."
    last_heard = max([run.started.timestamp(), *(stage.lease_until for stage in stages)])
    return "No worker took its next stage." if time.time() > last_heard + LEASE_SECONDS else ""


def why_not_started(run: Run) -> str:
    """Empty unless the run has been wanted for too long, with no other in its way."""
    if run.state != State.WANTED or run.requested.timestamp() + LEASE_SECONDS > time.time():
        return ""
    if any(not why_abandoned(other) for other in runs().filter(scope=run.scope, state=State.RUNNING)):
        return ""
    return {
        "celery": "Check that Redis, a Celery worker and beat are running, and that beat sends tagsuggest.collect.",
        "command": "Check that `manage.py tagsuggest_retrain` runs with --watch, or from cron with --due.",
    }.get(config().RUNNER, "No process took it. Ask again, or run `manage.py tagsuggest_retrain`.")


def _running_or_started(scope: str) -> Run | None:
    open_runs = {run.state: run for run in runs().filter(scope=scope, is_open=True)}
    if State.RUNNING in open_runs or not open_runs:
        return open_runs.get(State.RUNNING)
    wanted = runs().filter(pk=open_runs[State.WANTED].pk)
    try:
        with transaction.atomic(using=database()):
            if wanted.filter(state=State.WANTED).update(state=State.RUNNING, started=timezone.now()):
                run = wanted.get()
                planned = [Stage(run=run, name=name, phase=kind.phase) for name, kind in stages_for(run).items()]
                Stage.objects.using(database()).bulk_create(planned)
    except IntegrityError:
        pass  # another run has started meanwhile
    return runs().filter(scope=scope, state=State.RUNNING).first()


def _cause_of_failure(unfinished: list[Stage]) -> str:
    for stage in unfinished:
        if stage.state == State.FAILED:
            return f"The stage {stage.name} failed. {stage.error}"
        if stage.attempts >= MOST_ATTEMPTS and is_lost(stage):
            return f"{stage.attempts} workers in a row died during {stage.name}. They may be running out of memory."
    return ""
