"""A worker's hold on a stage. It lapses unless renewed, and a worker that has lost it can write nothing."""

import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connections
from django.utils import timezone

from tagsuggest.errors import TagsuggestError
from tagsuggest.models import Stage
from tagsuggest.models.base import database
from tagsuggest.models.runs import State

logger = logging.getLogger("tagsuggest")
LEASE_SECONDS = 60


class LeaseLost(TagsuggestError):
    """Another worker has taken the stage over, or its run has ended."""


class Lease:
    def __init__(self, stage: Stage) -> None:
        self._row = Stage.objects.using(database()).filter(pk=stage.pk, attempts=stage.attempts, state=State.RUNNING)
        self._reported = time.monotonic()

    @classmethod
    def claim(cls, stage: Stage) -> "Lease | None":
        """None if someone else has the stage or has done it, as when a task is delivered twice."""
        if stage.state != State.WANTED and not is_lost(stage):
            return None
        as_read = Stage.objects.using(database()).filter(pk=stage.pk, attempts=stage.attempts, state=stage.state)
        stage.attempts += 1
        won = as_read.update(
            state=State.RUNNING,
            attempts=stage.attempts,
            started=timezone.now(),
            progress=0,
            machine=socket.gethostname(),
            process=os.getpid(),
            lease_until=time.time() + LEASE_SECONDS,
        )
        return cls(stage) if won else None

    def renew(self, **values: Any) -> None:
        """In a transaction this also locks the row, so the lease cannot be lost before the commit."""
        if not self._row.update(**{"lease_until": time.time() + LEASE_SECONDS, **values}):
            raise LeaseLost

    def release(self, state: State, **values: Any) -> None:
        self.renew(state=state, finished=timezone.now(), lease_until=time.time(), **values)

    def report(self, done: int, total: int) -> None:
        if time.monotonic() > self._reported + 1:
            self._renew_if_possible(progress=done / max(total, 1))
            self._reported = time.monotonic()

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        """Renew from a thread, through steps that report no progress."""
        ended = threading.Event()
        thread = threading.Thread(target=self._renew_until, args=[ended], daemon=True)
        if threads_can_share_the_database():
            thread.start()
        try:
            yield
        finally:
            ended.set()

    def _renew_until(self, ended: threading.Event) -> None:
        while not ended.wait(LEASE_SECONDS / 6):
            try:
                self._renew_if_possible()
            except LeaseLost:
                return
            finally:
                connections.close_all()

    def _renew_if_possible(self, **values: Any) -> None:
        try:
            self.renew(**values)
        except DatabaseError as error:
            logger.warning("Could not renew a lease, and will try again: %s", error)


def is_held(stage: Stage) -> bool:
    return stage.state == State.RUNNING and not is_lost(stage)


def is_lost(stage: Stage) -> bool:
    return stage.state == State.RUNNING and (stage.lease_until < time.time() or _died_on_this_machine(stage))


def threads_can_share_the_database() -> bool:
    """Not from inside a transaction, whose rows they would not see, nor where SQLite would refuse them as locked."""
    connection = connections[database()]
    return not connection.in_atomic_block and (connection.vendor != "sqlite" or _sqlite_queues_writers(connection))


def _sqlite_queues_writers(connection: Any) -> bool:
    with connection.cursor() as cursor:
        journal = cursor.execute("PRAGMA journal_mode").fetchone()[0]
    return journal == "wal" and connection.transaction_mode in ("IMMEDIATE", "EXCLUSIVE")


def _died_on_this_machine(stage: Stage) -> bool:
    """Spares the wait for the lease to lapse."""
    if os.name != "posix" or stage.machine != socket.gethostname():
        return False
    try:
        os.kill(stage.process, 0)  # sends nothing
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
