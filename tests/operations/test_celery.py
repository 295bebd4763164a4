"""A real Redis of the test's own, real workers and beat, and a real web server with visitors throughout."""

import os
import shutil
import signal
import socket
from contextlib import contextmanager, suppress

import pytest

from benchmarks.deployment import Visitor, kill
from benchmarks.load import traffic
from tagsuggest.models import Part, Run, Snapshot, Stage
from tagsuggest.models.runs import State
from tagsuggest.services.snapshots import serving
from tagsuggest.training.runs import want_run
from tests.operations.corpus import fill
from tests.operations.support import command, ended, tags, wait_until

celery = pytest.importorskip("celery")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


class Broker:
    def __init__(self, deployment):
        self.port = free_port()
        self.deployment, self.url = deployment, f"redis://127.0.0.1:{self.port}"

    def start(self):
        self.process = self.deployment.start(
            "redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""
        )
        wait_until(lambda: answers(self.port))


@pytest.fixture(autouse=True)
def _no_other_broker(deployment, monkeypatch):
    for name in ("CELERY_BROKER_URL", "CELERY_RESULT_BACKEND"):  # they would override any setting
        monkeypatch.delenv(name, raising=False)
        deployment.environment.pop(name, None)


@pytest.fixture
def broker(deployment):
    broker = Broker(deployment)
    broker.start()
    deployment.environment["DEMO_BROKER_URL"] = broker.url
    deployment.settings["TAGSUGGEST"] |= {"RUNNER": "celery", "RETRAIN_AFTER": None}
    deployment.settings["CELERY_BEAT_SCHEDULE"] = {"tagsuggest": {"task": "tagsuggest.collect", "schedule": 0.5}}
    return broker


def start_worker(deployment, *options, app="project.celery"):
    quickly = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    return deployment.python("-m", "celery", "--app", app, "worker", *quickly, *options)


@contextmanager
def visited(deployment, users):
    """Gives the server's port. On leaving, no request has failed and no post is lost."""
    _, port = deployment.gunicorn()
    with traffic([Visitor(user, port) for user in users], pause=0.5) as result:
        wait_until(lambda: result.seconds or result.errors)
        yield port, result
    assert (result.errors, result.lost()) == ([], [])


def test_a_worker_killed_in_each_stage(deployment, broker, site, ann):
    start_worker(deployment, "--concurrency=2", "--beat", app="tests.operations.dying_worker")
    with visited(deployment, [ann]):
        run = ended(want_run("default", "test", options={"topics": "auto"})[0])
    assert (run.state, run.error) == (State.DONE, "")
    assert {stage.attempts for stage in run.stages.all()} == {2}
    assert "cooking" in tags(ann, method="UTT")
    assert set(Part.objects.values_list("pk", flat=True)) == set(Snapshot.objects.get().parts.values())


def test_scopes_spread_over_workers_and_every_task_may_come_twice(deployment, broker, site, ann):
    fill([ann], scope="team")
    deployment.settings["TAGSUGGEST"]["RETRAIN_AFTER"] = 10
    for name in ("one", "two"):
        start_worker(deployment, "--pool=solo", f"--hostname={name}")
    with celery.Celery(broker=broker.url, set_as_current=False) as app:
        wait_until(lambda: len(app.control.ping(timeout=0.5)) == 2)
        for _ in range(2):
            app.send_task("tagsuggest.collect")
        wait_until(lambda: Stage.objects.values("run").distinct().count() == 2)
        for stage in [*Stage.objects.filter(phase=0).select_related("run")] * 2:
            app.send_task("tagsuggest.perform", [stage.pk, stage.run.scope])
        assert [ended(run).state for run in Run.objects.all()] == [State.DONE] * 2
    assert set(Stage.objects.values_list("attempts", flat=True)) == {1}
    assert Stage.objects.values("process").distinct().count() == 2
    assert "TT" in serving("team").parts


def test_redis_hung_and_then_down(deployment, broker, site, ann, admin_user):
    start_worker(deployment, "--concurrency=1", "--beat")
    with visited(deployment, [ann]) as (port, result):

        def ask_and_keep_visiting():
            Visitor(admin_user, port).send("POST", "/admin/tagsuggest/run/retrain/")
            requests = len(result.seconds)
            wait_until(lambda: len(result.seconds) > requests + 6)
            return Run.objects.latest("pk")

        assert ended(ask_and_keep_visiting()).state == State.DONE
        broker.process.send_signal(signal.SIGSTOP)
        run = ask_and_keep_visiting()
        broker.process.send_signal(signal.SIGCONT)
        assert ended(run).state == State.DONE

        kill(broker.process)
        run = ask_and_keep_visiting()
        assert f"{run} is" in command("status")
        broker.start()  # with none of the messages that it held
        assert ended(run).state == State.DONE


def test_the_demo_starts_and_stops_everything_together(deployment, ann):
    fill([ann], 2)
    port = free_port()
    demo = deployment.manage("demo_celery", f"--port={port}")
    try:
        run = ended(wait_until(Run.objects.first))
        wait_until(lambda: answers(port))
    finally:
        demo.terminate()
        assert demo.wait(60) == 0
    assert run.state == State.DONE
    assert not answers(port)
    assert "is now ready to exit" in deployment.log.read_text(), "Redis has stopped"
    with pytest.raises(ProcessLookupError):
        os.kill(run.stages.first().process, 0)
