"""The change log, from which each process brings its indexes up to date."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from django.db import models, transaction
from django.dispatch import Signal

from tagsuggest.models.base import ScopeField, database, insert_rows

# In place of a post's source: a snapshot was published, or the rules on what to suggest have changed.
PUBLISHED, RULES = -1, -2
LONG_LOG = 2500

# Sent with `scope` after a commit. Publishing an index empties the log.
log_is_long = Signal()
_index_follows = ContextVar("index_follows", default=False)


class Change(models.Model):
    """Says that a post may have changed, not how. Rows last until a published index covers them."""

    scope = ScopeField()
    token = models.BigIntegerField(help_text="Random, since ids can commit out of order, roll back and be reused.")
    source = models.BigIntegerField()
    owner = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["scope", "id", "token"], name="tagsuggest_change_scope")]

    def __str__(self) -> str:
        return f"Change {self.pk} in {self.scope}"


def new_token() -> int:
    # Small enough that the sum of millions fits a 64-bit integer.
    return secrets.randbits(39) + 1


def log_changes(changed: Iterable[tuple[str, int, int]]) -> None:
    """Record each (scope, source, owner id). Call it in the transaction that makes the change."""
    rows = [(scope, new_token(), source, owner) for scope, source, owner in changed]
    insert_rows(Change, ("scope", "token", "source", "owner"), rows)
    if _index_follows.get():
        return
    # One change in a hundred pays for a count.
    for scope in {scope for scope, token, _, _ in rows if token % 100 == 0}:
        transaction.on_commit(partial(_check_length, scope), using=database(), robust=True)


@contextmanager
def index_follows() -> Iterator[None]:
    """For bulk work that ends by publishing an index, and wants none built in the background meanwhile."""
    token = _index_follows.set(True)
    try:
        yield
    finally:
        _index_follows.reset(token)


def _check_length(scope: str) -> None:
    if Change.objects.using(database()).filter(scope=scope)[LONG_LOG:].exists():
        log_is_long.send_robust(Change, scope=scope)
