"""Doing a run's work. A Celery task performs one stage; `work_through` performs them all in this process."""

import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import connections, transaction
from django.utils.module_loading import import_string

from tagsuggest.errors import RunFailed
from tagsuggest.models import Run, Stage
from tagsuggest.models.base import DEFAULT_SCOPE, database
from tagsuggest.models.runs import State
from tagsuggest.services.parts import is_whole, store_part
from tagsuggest.services.snapshots import serving
from tagsuggest.training.job import Job, Posts, training_options
from tagsuggest.training.leases import Lease, LeaseLost, threads_can_share_the_database
from tagsuggest.training.runs import end_run, ready_stages, runs, want_run, why_abandoned
from tagsuggest.training.stages import STAGES

logger = logging.getLogger("tagsuggest")
MOST_THREADS = 4

StageProgress = Callable[[str, int, int], None]  # a stage's name, its steps done, and its steps in all


def _quietly(stage: str, done: int, total: int) -> None:
    pass


def retrain(
    *,
    scope: str = DEFAULT_SCOPE,
    topics: int | str | None = None,
    sweeps: int | None = None,
    seed: int | None = None,
    force: bool = False,
    progress: StageProgress = _quietly,
) -> Run:
    """Train on the scope's public posts and publish, here and now. A run that is under way finishes first.

    Raises `RunFailed`, and then the last good models still serve. With `force`, unchanged posts are trained on again.
    """
    run = work_through(want_retraining(scope, topics=topics, sweeps=sweeps, seed=seed, force=force), progress)
    if run.state == State.FAILED:
        raise RunFailed(f"{run} failed, and the last good models still serve. {run.error}")
    return run


def want_retraining(scope: str, *, force: bool, **given: Any) -> Run:
    options = {name: value for name, value in {**given, "force": force or None}.items() if value is not None}
    training_options(options)  # refuses bad ones before anything is written
    return want_run(scope, "Asked for by a command or by code", options=options)[0]


def work_through(run: Run, progress: StageProgress = _quietly) -> Run:
    """Perform the scope's stages until this run has ended, and give it as it ended."""
    posts = Posts()
    while (run := runs().get(pk=run.pk)).is_open:
        for earlier in runs().filter(scope=run.scope, state=State.RUNNING).exclude(pk=run.pk):
            if cause := why_abandoned(earlier):
                end_run(earlier, cause)
        ready = [stage for stage in ready_stages(run.scope) if stage.run_id == run.pk]
        if ready:
            _perform_all(run, ready, partial(perform, posts=posts, progress=progress))
        elif runs().filter(pk=run.pk, is_open=True).exists():
            time.sleep(0.25)
    return run


def perform(stage_id: int, posts: Posts | None = None, progress: StageProgress = _quietly) -> bool:
    """Do one stage, and record how it went. False if someone else has it or has done it."""
    stages = Stage.objects.using(database()).select_related("run")
    stage = stages.filter(pk=stage_id, run__state=State.RUNNING).first()
    if stage is None or (lease := Lease.claim(stage)) is None:
        return False

    def report(done: int, total: int) -> None:
        lease.report(done, total)
        progress(stage.name, done, total)

    with suppress(LeaseLost), lease.kept_alive():
        try:
            progress(stage.name, 0, 1)
            _do(Job(stage.run, stage.name, lease, posts or Posts(), report))
            progress(stage.name, 1, 1)
        except LeaseLost:
            raise
        except Exception as error:
            logger.exception("The stage %s of %s failed.", stage.name, stage.run)
            lease.release(State.FAILED, error=f"{type(error).__name__}: {error}")
    return True


def _do(job: Job) -> None:
    kind = STAGES[job.name]
    if kind.reusable and (unchanged := _serving_result(job)):
        job.lease.release(State.DONE, progress=1, reused=True, **unchanged)
        return
    result = import_string(kind.work)(job)
    with transaction.atomic(using=database()):
        job.lease.renew()
        part = "" if result.part is None else store_part(result.part)
        job.lease.release(State.DONE, progress=1, part=part, info=result.info, note=result.note)


def _serving_result(job: Job) -> dict[str, Any] | None:
    version = serving(job.scope)
    if version is None or not job.would_repeat(version) or job.name not in version.info["stages"]:
        return None
    part = version.parts.get(job.name, "")
    return {"part": part, **version.info["stages"][job.name]} if not part or is_whole(part) else None


def _perform_all(run: Run, stages: list[Stage], perform_one: Callable[[int], bool]) -> None:
    ids = [stage.pk for stage in stages]
    # The samplers release the GIL, so threads use every core.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        try:
            if len(ids) > 1 and threads_can_share_the_database():
                list(pool.map(partial(_in_thread, perform_one), ids))
            else:
                list(map(perform_one, ids))
        except (KeyboardInterrupt, SystemExit):
            end_run(run, "It was interrupted.")  # which stops the threads too
            raise


def _in_thread(perform_one: Callable[[int], bool], stage_id: int) -> None:
    try:
        perform_one(stage_id)
    finally:
        connections.close_all()
