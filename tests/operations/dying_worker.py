"""The example site's Celery app, except that a stage's first worker is killed just before it records its result."""

import os
import signal

import django

from project.celery import app

__all__ = ["app"]
django.setup()

from tagsuggest.engine.document import Entry  # noqa: E402
from tagsuggest.engine.trainers import TRAINERS, Options  # noqa: E402
from tagsuggest.training import leases, publishing  # noqa: E402

release, drop_old_versions = leases.Lease.release, publishing._drop_old_versions


def die_the_first_time(stages):
    if stages.filter(attempts=1).exists():
        os.kill(os.getpid(), signal.SIGKILL)


def release_or_die(lease, *arguments, **values):
    die_the_first_time(lease._row)
    release(lease, *arguments, **values)


def drop_or_die(*arguments):
    drop_old_versions(*arguments)
    die_the_first_time(leases.Stage.objects.filter(name="publish", state="running"))  # inside its transaction


leases.Lease.release, publishing._drop_old_versions = release_or_die, drop_or_die

# Loaded once here, so that each replacement worker is quick.
for train in TRAINERS.values():
    train([Entry(1, f"a:{n}", "tea cake", "", ["a", "b"], 1) for n in range(9)], Options(2, 1), lambda *step: None)
