"""Starting a run from a request. It only writes a row, and at most starts a process: it never talks to a broker."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import threading
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import mail
from django.db import connections, transaction
from django.db.models import Q
from django.utils import timezone

from tagsuggest.conf import config
from tagsuggest.models import Run
from tagsuggest.models.base import database
from tagsuggest.models.runs import State
from tagsuggest.training.leases import LEASE_SECONDS
from tagsuggest.training.runs import end_run, runs, want_run, why_abandoned, why_not_started


def ask_for_run(scope: str, reason: str, *, index_only: bool = False, options: dict[str, Any] | None = None) -> Run:
    """Record that a run is wanted. Celery or `tagsuggest_retrain --watch` collects it, or else a child process."""
    run, is_new = want_run(scope, reason, index_only=index_only, options=options)
    if config().RUNNER == "process" and _child_would_see_this_site() and (is_new or why_not_started(run)):
        transaction.on_commit(threading.Thread(target=partial(_run_child, run), daemon=True).start, using=database())
    return run


def shorten_log(scope: str) -> None:
    """Ask for a new index, unless one is on its way or has only just been tried."""
    recent = Q(index_only=True, finished__gt=timezone.now() - timedelta(seconds=LEASE_SECONDS))
    if all(why_abandoned(run) or why_not_started(run) for run in runs().filter(Q(is_open=True) | recent, scope=scope)):
        ask_for_run(scope, "The change log grew long", index_only=True)


def _child_would_see_this_site() -> bool:
    # Django's test runners add the outbox. A child of theirs would open the real database, not the test's.
    return bool(settings.SETTINGS_MODULE) and not hasattr(mail, "outbox")


def _run_child(run: Run) -> None:
    command = [_python(), "-m", "django", "tagsuggest_retrain", f"--run={run.pk}", "--verbosity=0", "--skip-checks"]
    found_as_here = {"DJANGO_SETTINGS_MODULE": settings.SETTINGS_MODULE, "PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        # A file and a session of its own let the child outlive a restart of the web server.
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            if code := subprocess.call(command, env=os.environ | found_as_here, start_new_session=True, **streams):
                output.seek(0)
                _fail_unless_taken_over(run, f"Its process ended with code {code}. {output.read()[-2000:]}")
    except OSError as error:
        _fail_unless_taken_over(run, f"Its process could not start: {error}")
    finally:
        connections.close_all()


def _fail_unless_taken_over(run: Run, error: str) -> None:
    run.refresh_from_db(using=database())
    if run.state == State.WANTED or why_abandoned(run):
        end_run(run, error.strip())


def _python() -> str:
    # Under uWSGI and mod_wsgi, `sys.executable` may be the server itself.
    is_python = Path(sys.executable).name.lower().startswith("python")
    return sys.executable if is_python else str(Path(sysconfig.get_path("scripts"), "python3"))
