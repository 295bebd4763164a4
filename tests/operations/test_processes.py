"""Without a broker: commands, the admin's child process and gunicorn."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from django.db import connections

import tagsuggest
from benchmarks.deployment import Visitor, kill
from benchmarks.load import traffic
from tagsuggest.models import Change, Run, Stage
from tagsuggest.models.changes import LONG_LOG, index_follows, log_changes
from tagsuggest.models.runs import State
from tagsuggest.services.snapshots import models_of, serving
from tagsuggest.training import background
from tagsuggest.training.runs import want_run
from tests.operations.corpus import fill
from tests.operations.support import command, ended, tags, wait_until

pytestmark = pytest.mark.slow


def test_runs_asked_for_at_once_never_overlap(transactional_db, site):
    together = threading.Barrier(4)

    def retrain(_):
        together.wait()
        try:
            return tagsuggest.retrain().state
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(retrain, range(4))) == {State.DONE}
    assert all(first.finished <= second.started for first, second in pairwise(Run.objects.order_by("pk")))
    assert set(Stage.objects.values_list("attempts", flat=True)) == {1}


@pytest.mark.parametrize(("ending", "cause"), [(signal.SIGKILL, "died or hung"), (signal.SIGTERM, "interrupted")])
def test_a_command_killed_midway(deployment, site, ann, ending, cause):
    tagsuggest.retrain()
    good = models_of(serving("default"))
    fill([ann], 200, first=100)
    process = deployment.manage("tagsuggest_retrain", "--sweeps=100000", "--topics=50")
    wait_until(Stage.objects.filter(name="UTT", state=State.RUNNING).exists)
    process.send_signal(ending)
    process.wait(60)
    assert cause in command("status")
    assert models_of(serving("default")) == good
    assert tags(ann, method="UTT")
    tagsuggest.retrain()
    assert [run.state for run in Run.objects.order_by("pk")] == [State.DONE, State.FAILED, State.DONE]


def test_watching_takes_what_is_due_and_what_is_asked_for(deployment, ann):
    fill([ann], 2)
    watcher = deployment.manage("tagsuggest_retrain", "--watch")
    assert ended(wait_until(Run.objects.first)).state == State.DONE
    assert ended(want_run("default", "an admin")[0]).state == State.DONE
    watcher.send_signal(signal.SIGTERM)
    watcher.wait(60)
    assert "Traceback" not in deployment.log.read_text()


@pytest.mark.parametrize("options", ["--preload --workers=2", "--threads=4"])
def test_gunicorn_serves_while_the_admins_child_process_publishes(deployment, site, ann, bob, admin_user, options):
    server, port = deployment.gunicorn(*options.split())
    with traffic([Visitor(user, port) for user in (ann, bob)], pause=0.2) as result:
        admin = Visitor(admin_user, port)
        admin.send("POST", "/admin/tagsuggest/run/retrain/")
        run = ended(Run.objects.get())
        assert (run.state, run.error) == (State.DONE, "")
        assert admin.post("suggest", title="Bread flour", method="TT")["suggestions"]
    assert (result.errors, result.lost()) == ([], [])
    assert server.pid not in run.stages.values_list("process", flat=True)
    kill(server)


def test_a_site_that_never_retrains_keeps_a_small_log(deployment, ann):
    with index_follows():
        log_changes([("default", source, 0) for source in range(LONG_LOG)])
    _, port = deployment.gunicorn()
    visitor = Visitor(ann, port)
    run = wait_until(lambda: [visitor.post("posts", url="a:b", tags=["c"]) for _ in range(20)] and Run.objects.first())
    assert (ended(run).state, run.index_only) == (State.DONE, True)
    assert Change.objects.count() < LONG_LOG / 10


def test_a_child_that_cannot_start_fails_its_run(transactional_db, settings):
    settings.SETTINGS_MODULE = "no_such_settings"
    run, _ = want_run("default", "test")
    background._run_child(run)
    assert "No module named 'no_such_settings'" in ended(run).error
