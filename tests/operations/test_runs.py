import time
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db import transaction
from django.utils import timezone

import tagsuggest
from tagsuggest.errors import RunFailed
from tagsuggest.models import Change, Post, Run, Snapshot, Stage, TagNeighbour, changes
from tagsuggest.models.runs import State
from tagsuggest.services.snapshots import models_of, publish_index, serving
from tagsuggest.training import background, leases, publishing, runs, schedule, stages
from tagsuggest.training.job import Result
from tagsuggest.training.leases import Lease, LeaseLost
from tagsuggest.training.runs import ready_stages, want_run
from tagsuggest.training.working import perform, work_through
from tests.operations.corpus import fill
from tests.operations.support import command, explode, replace_work, tags, wait_until

pytestmark = pytest.mark.django_db


def lose_its_worker(stage):
    Stage.objects.filter(pk=stage.pk).update(lease_until=time.time() - 1, machine="another-machine")


def test_a_run_publishes_to_a_process_that_is_already_serving(site, ann):
    with pytest.raises(tagsuggest.NotTrained):
        tags(ann, method="TT")
    seen = []
    run = tagsuggest.retrain(progress=lambda *step: seen.append(step))
    assert "cooking" in tags(ann, method="TT")
    assert (run.state, run.progress, run.is_open) == (State.DONE, 1, None)
    assert all(stage.started <= stage.finished for stage in run.stages.all())
    assert ("TT", 3, 5) in seen
    assert TagNeighbour.objects.exists()
    assert Change.objects.count() == 1


@pytest.mark.parametrize("count", [0, 1])
def test_a_tiny_site_trains_and_the_status_says_what_it_lacks(ann, count):
    fill([ann], count)
    tagsuggest.retrain()
    assert tags(ann)
    assert "tLDA: Too few public posts" in command("status", "--check")


def test_a_run_with_nothing_changed_trains_and_publishes_nothing(site, monkeypatch):
    tagsuggest.retrain()
    version = serving("default")
    replace_work(monkeypatch, "TT", explode)
    tagsuggest.retrain()
    assert serving("default") == version
    for change in ({"force": True}, {"seed": 1}, {"sweeps": 6}):
        with pytest.raises(RunFailed):
            tagsuggest.retrain(**change)


def test_a_failed_run_leaves_the_last_good_models_and_shows(site, ann, monkeypatch):
    tagsuggest.retrain()
    good = models_of(serving("default"))
    fill([ann], first=100)
    with monkeypatch.context() as patch:
        replace_work(patch, "tLDA", explode)
        with pytest.raises(CommandError, match=r"tLDA failed\. RuntimeError: out of luck"):
            command("retrain")
    assert models_of(serving("default")) == good
    assert "out of luck" in command("status")
    with pytest.raises(CommandError):
        command("status", "--check")
    tagsuggest.retrain()
    assert "out of luck" not in command("status", "--check")


def test_publishing_is_all_or_nothing(site, monkeypatch):
    monkeypatch.setattr(publishing, "refresh_neighbours", lambda *arguments: 1 / 0)
    with pytest.raises(RunFailed, match="ZeroDivisionError"):
        tagsuggest.retrain()
    assert models_of(serving("default")) == {}


def scores(job):
    return Result(info={"F1@5 tuned": 0.25, "posts read": len(job.entries())}, note="The tuned one is better.")


def test_a_new_row_of_the_table_runs_and_shows(site, monkeypatch, admin_client):
    monkeypatch.setitem(stages.STAGES, "extra", stages.StageKind(stages.TRAIN, f"{__name__}.scores", reusable=True))
    tagsuggest.retrain()
    assert "extra: The tuned one is better." in command("status")
    page = admin_client.get(f"/admin/tagsuggest/snapshot/{serving('default').pk}/change/").text
    assert "F1@5 tuned: 0.25" in page
    assert "posts read: 45" in page


def test_requests_share_the_waiting_run_and_queue_behind_a_running_one():
    first, is_new = want_run("default", "a long log", index_only=True)
    again, is_new_again = want_run("default", "an admin")
    assert (again, is_new, is_new_again, again.index_only) == (first, True, False, False)
    assert not want_run("default", "a long log", index_only=True)[0].index_only
    ready_stages("default")
    second, other_scope = want_run("default", "again")[0], want_run("Default", "another scope")[0]
    assert [stage.run for stage in ready_stages("default")] == [first]
    assert [stage.run for stage in ready_stages("Default")] == [other_scope]
    assert Run.objects.get(pk=second.pk).state == State.WANTED


def test_a_stage_is_performed_once_however_often_it_is_delivered():
    want_run("default", "test")
    (stage,) = ready_stages("default")
    as_another_worker_read_it = Stage.objects.get(pk=stage.pk)
    assert [perform(stage.pk), perform(stage.pk), perform(-1)] == [True, False, False]
    assert Lease.claim(as_another_worker_read_it) is None


def test_a_worker_that_hung_past_its_lease_can_write_nothing():
    want_run("default", "test")
    (stage,) = ready_stages("default")
    hung = Lease.claim(stage)
    assert ready_stages("default") == []
    lose_its_worker(stage)
    assert "died or hung during sync" in command("status")
    assert Lease.claim(*ready_stages("default"))
    with pytest.raises(LeaseLost):
        hung.release(State.DONE)


def test_a_stage_that_keeps_killing_its_worker_fails_the_run():
    run, _ = want_run("default", "test")
    while ready := ready_stages("default"):
        Lease.claim(*ready)
        lose_its_worker(*ready)
    run.refresh_from_db()
    assert run.state == State.FAILED
    assert run.error.startswith("3 workers in a row died during sync")


@pytest.mark.django_db(transaction=True)
def test_a_lease_is_renewed_through_silent_work(monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0.3)
    want_run("default", "test")
    lease = Lease.claim(*ready_stages("default"))
    first = Stage.objects.get(name="sync").lease_until
    with lease.kept_alive():
        assert wait_until(Stage.objects.filter(lease_until__gt=first + 0.3).exists)
    with transaction.atomic():
        assert not leases.threads_can_share_the_database()


def test_an_interrupted_run_is_recorded():
    def interrupt(*step):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tagsuggest.retrain(progress=interrupt)
    assert Run.objects.get().error == "It was interrupted."


def test_the_history_is_bounded(monkeypatch):
    monkeypatch.setattr(runs, "RUNS_KEPT", 2)
    full = tagsuggest.retrain()
    indexing = [work_through(want_run("default", "test", index_only=True)[0]) for _ in range(4)]
    assert set(Run.objects.all()) == {full, *indexing[2:]}


def test_a_long_log_asks_for_an_index_and_a_test_run_starts_no_process(
    ann, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(changes, "LONG_LOG", 10)
    monkeypatch.setattr(publishing, "LONG_LOG", 10)
    monkeypatch.setattr(changes, "new_token", iter(range(100, 10**6, 100)).__next__)
    with django_capture_on_commit_callbacks(execute=True), changes.index_follows():
        fill([ann], 20)
    assert not Run.objects.exists()
    with django_capture_on_commit_callbacks(execute=True) as callbacks:
        fill([ann], 1)
    assert len(callbacks) == 1
    assert Run.objects.get().index_only
    work_through(Run.objects.get())
    assert (Change.objects.count(), models_of(serving("default"))) == (1, {})
    background.shorten_log("default")
    assert Run.objects.count() == 1, "one has only just been tried"


def test_runs_fall_due(site, ann, settings):
    def due_after(**waited):
        Run.objects.update(finished=timezone.now() - timedelta(**waited))
        return [work_through(run).reason for run in schedule.collect()]

    settings.TAGSUGGEST = settings.TAGSUGGEST | {"RETRAIN_AFTER": None}
    assert due_after(days=9) == []
    settings.TAGSUGGEST = settings.TAGSUGGEST | {"RETRAIN_AFTER": 10}
    assert due_after(days=0) == ["It has never been trained"]
    assert due_after(days=9) == []
    Post.objects.first().delete()
    assert due_after(hours=23) == []
    assert due_after(hours=25) == ["A day has passed"]
    fill([ann], 6, first=100)
    publish_index()  # empties the log, and must not lose the count
    fill([ann], 4, first=200)
    assert due_after(minutes=9) == []
    assert due_after(minutes=11) == ["10 changes since the last run"]
    Run.objects.update(state=State.FAILED)
    assert due_after(minutes=59) == []
    assert due_after(minutes=61) == ["The last run failed"]


@pytest.mark.parametrize("progress", [lambda run: None, lambda run: ready_stages(run.scope), work_through])
def test_a_slow_collector_asks_for_no_second_run(ann, settings, monkeypatch, progress):
    settings.TAGSUGGEST = settings.TAGSUGGEST | {"RETRAIN_AFTER": 10}
    fill([ann], 2)
    found_due = list(schedule._due())
    [run] = schedule.collect()
    progress(run)
    monkeypatch.setattr(schedule, "_due", lambda: found_due)
    schedule.collect()
    assert list(Run.objects.all()) == [run]


def test_a_due_retraining_takes_over_a_wanted_indexing(ann, settings):
    settings.TAGSUGGEST = settings.TAGSUGGEST | {"RETRAIN_AFTER": 10}
    fill([ann], 2)
    wanted, _ = want_run("default", "The log is long", index_only=True)
    [run] = schedule.collect()
    assert (run, run.index_only, run.reason) == (wanted, False, "It has never been trained")


@pytest.mark.parametrize(("runner", "hint"), [("celery", "beat"), ("command", "--watch"), ("process", "Ask again")])
def test_the_status_says_why_a_run_has_not_started(settings, runner, hint):
    settings.TAGSUGGEST = {"RUNNER": runner}
    background.ask_for_run("default", "test")
    assert "is about to start" in command("status")
    Run.objects.update(requested=timezone.now() - timedelta(minutes=2))
    assert hint in command("status").partition("has not started")[2]


def test_the_status_says_why_suggestions_are_missing_or_stale(ann, settings):
    assert "There are no posts" in command("status")
    fill([ann], 1, tags=[], public=False)
    assert "No post has a tag" in command("status")
    fill([ann], 1, public=False)
    assert "Every post is private" in command("status")
    tagsuggest.retrain()
    assert "have changed" not in command("status")
    fill([ann], 1)
    assert "have changed since the last retraining" in command("status")
    settings.TAGSUGGEST = {"METHOD": "wLM+tLDA"}
    assert "needs the tLDA model" in command("status")


@pytest.mark.parametrize("name", ["retrain", "export", "status", "suggest", "backlog"])
def test_a_command_refuses_a_mistyped_scope(ann, name):
    fill([ann], 1, scope="team")
    with pytest.raises(CommandError, match="Choose from: team"):
        command(name, "--scope=Team")
    assert not Run.objects.exists()


def test_the_command_trains_every_scope_or_one(ann):
    fill([ann], 3)
    fill([ann], 3, scope="team")
    assert "Public posts: 3." in command("retrain", "--scope=team")
    assert serving("default") is None
    command("retrain", "--due")
    assert Run.objects.count() == 2
    command("retrain")
    assert Run.objects.count() == 4


def test_the_command_chooses_the_topic_count_and_draws_it(site, tmp_path):
    printed = command("retrain", "--topics=auto", f"--plot={tmp_path / 'curve.svg'}")
    info = Snapshot.objects.get().info["stages"]
    best = min(info["topic count"]["info"]["curve"], key=lambda point: point[1])[0]
    assert f"{best} topics give the lowest held-out perplexity" in printed
    assert info["wLDA"]["note"] == f"{best} topics."
    assert "Held-out perplexity" in (tmp_path / "curve.svg").read_text()


@pytest.mark.parametrize(
    "arguments", ["--topics=1", "--topics=many", "--sweeps=0", "--seed=-1", "--scope=", "--plot=a.svg", "--due --force"]
)
def test_the_command_refuses_bad_options_before_it_writes(arguments):
    with pytest.raises(CommandError):
        command("retrain", *arguments.split())
    assert not Run.objects.exists()


def test_a_scheduled_run_names_a_scope_that_has_no_posts(db, capsys):
    command("retrain", "--due", "--scope=typo")
    assert "'typo' has no posts" in capsys.readouterr().err
