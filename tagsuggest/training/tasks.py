"""Celery tasks. A message is only a nudge: the rows say what to do, so a lost or repeated one does no harm."""

from celery import shared_task

from tagsuggest.training import schedule, working
from tagsuggest.training.runs import ready_stages


@shared_task(name="tagsuggest.collect", ignore_result=True)  # type: ignore[untyped-decorator]
def collect() -> None:
    """For beat: start the runs that are wanted or due, and hand out stages whose message or worker was lost."""
    for scope in {run.scope for run in schedule.collect()}:
        _hand_out(scope)


@shared_task(name="tagsuggest.perform", ignore_result=True)  # type: ignore[untyped-decorator]
def perform(stage_id: int, scope: str) -> None:
    if working.perform(stage_id):
        _hand_out(scope)


def _hand_out(scope: str) -> None:
    for stage in ready_stages(scope):
        perform.delay(stage.pk, scope)
