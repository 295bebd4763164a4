import logging
import signal
import sys
import threading
import time
from argparse import SUPPRESS
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error, connections
from tqdm import tqdm

from tagsuggest.errors import InvalidInput
from tagsuggest.management.arguments import find_scope
from tagsuggest.models import Run
from tagsuggest.models.runs import State
from tagsuggest.training import schedule
from tagsuggest.training.runs import runs
from tagsuggest.training.stages import BY_PERPLEXITY, TOPIC_COUNT
from tagsuggest.training.working import want_retraining, work_through

logger = logging.getLogger("tagsuggest")
WATCH_SECONDS = 5


def topic_count(text: str) -> int | str:
    return text if text == BY_PERPLEXITY else int(text)


class Command(BaseCommand):
    help = "Train on the public posts and publish the models. Running web processes pick them up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--scope", help="only this scope")
        parser.add_argument("--topics", type=topic_count, help="a number, or auto to choose by held-out perplexity")
        parser.add_argument("--sweeps", type=int, help="of each topic model's sampler")
        parser.add_argument("--seed", type=int)
        parser.add_argument("--force", action="store_true", help="analyse and train again though nothing has changed")
        parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="with --topics auto, draw the perplexities")
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument("--due", action="store_true", help="only where enough has changed or an admin asked")
        mode.add_argument("--watch", action="store_true", help="like --due, again and again")
        mode.add_argument("--run", type=int, help=SUPPRESS)  # for the admin's child process

    def handle(self, *, scope: str | None, plot: Path | None, verbosity: int, **given: Any) -> None:
        self.verbosity, self.plot = verbosity, plot
        options = {name: given[name] for name in ("topics", "sweeps", "seed", "force")}
        if (given["due"] or given["watch"]) and any(options.values()):
            raise CommandError("--due and --watch train as the TAGSUGGEST setting says. Leave out the other options.")
        if plot and given["topics"] != BY_PERPLEXITY:
            raise CommandError("--plot draws the choice of a topic count. Add --topics auto.")
        if scope is not None and (given["due"] or given["watch"]):
            try:
                find_scope(scope)
            except CommandError as error:
                self.stderr.write(str(error))  # and goes on, since its first post may be yet to come
        with ending_cleanly_on_sigterm():
            if given["watch"]:
                self.watch(scope)
            elif given["due"]:
                self.work(schedule.collect(scope))
            elif given["run"]:
                self.work(runs().filter(pk=given["run"]))
            else:
                scopes = schedule.known_scopes() if scope is None else [find_scope(scope)]
                if plot and len(scopes) > 1:
                    raise CommandError(f"--plot draws one scope. Add --scope with one of: {', '.join(scopes)}.")
                self.work(want_retraining(name, **options) for name in scopes)

    def watch(self, scope: str | None) -> None:
        with suppress(KeyboardInterrupt):
            while True:
                try:
                    self.work(schedule.collect(scope))
                except (CommandError, Error) as error:
                    logger.error("Will keep watching after this: %s", error)
                connections.close_all()  # so that a restart of the database does no lasting harm
                time.sleep(WATCH_SECONDS)

    def work(self, wanted: Iterable[Run]) -> None:
        """One scope's failure does not keep the others from training."""
        try:
            ended = [self.finish(run) for run in wanted]
        except InvalidInput as error:
            raise CommandError(error) from None
        if failed := [f"{run} failed. {run.error}" for run in ended if run.state == State.FAILED]:
            raise CommandError("\n".join([*failed, "The last good models still serve."]))

    def finish(self, run: Run) -> Run:
        bars: dict[str, tqdm[Any]] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                bars[stage] = tqdm(desc=stage, unit="step", leave=False, disable=not self.verbosity or None)
            bars[stage].total = total
            bars[stage].update(done - bars[stage].n)
            if done == total:
                bars.pop(stage).close()

        if self.verbosity:
            behind = runs().filter(scope=run.scope, state=State.RUNNING).exclude(pk=run.pk).first()
            self.stdout.write(f"{run}, after run {behind.pk} ends" if behind else str(run))
        run = work_through(run, show)
        for stage in run.stages.all():
            if self.verbosity and stage.state == State.DONE and stage.duration is not None:
                note = f"Unchanged. {stage.note}" if stage.reused else stage.note
                self.stdout.write(f"  {stage.name:15}{stage.duration.total_seconds():7.1f} s  {note}".rstrip())
            if stage.info.get("failed"):
                self.stderr.write(f"The run went on, though its {stage.name} stage failed. {stage.note}")
            if stage.name == TOPIC_COUNT and "curve" in stage.info:
                self.show_curve(dict(stage.info["curve"]))
        return run

    def show_curve(self, curve: dict[float, float]) -> None:
        for topics, perplexity in curve.items() if self.verbosity else ():
            self.stdout.write(f"{topics:32} topics: {perplexity:,.1f}")
        if self.plot:
            from tagsuggest.evaluation.plots import curves  # loads matplotlib

            try:
                self.plot.write_text(curves([("Topics", "Held-out perplexity", {"LDA": curve})], 1), encoding="utf-8")
            except OSError as error:
                raise CommandError(f"The run has ended, but the plot could not be written: {error}") from None


@contextmanager
def ending_cleanly_on_sigterm() -> Iterator[None]:
    """So that a run which a service manager stops is recorded as interrupted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)
