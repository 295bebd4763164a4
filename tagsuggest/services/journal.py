"""Reading the change log: which posts may differ from what this process last saw."""

from typing import Any, NamedTuple

from django.db import connections

from tagsuggest.engine.keys import NOBODY
from tagsuggest.models import Change, Post
from tagsuggest.models.base import database, select_rows
from tagsuggest.models.changes import PUBLISHED


class Touched(NamedTuple):
    """A change, with its post as it is now. The digest is None if there is no such post."""

    source: int
    owner: int
    public: bool
    digest: Any


class Journal:
    """A place in one scope's log.

    Reading on from the last id misses a change that commits late, rolls back or is lost in a restore. Each of those
    alters the sum of the log's random tokens, which is all that is read while nothing changes.
    """

    def __init__(self, scope: str) -> None:
        self._scope = scope
        self._seen: dict[int, tuple[int, int]] = {}  # by token: source and owner
        self._last_id = 0
        self._sum = 0

    def read(self) -> list[Touched]:
        with connections[database()].cursor() as cursor:
            cursor.execute(_summing(), [self._scope])
            if (cursor.fetchone()[0] or 0) == self._sum:
                return []
            cursor.execute(_reading_on(), [self._scope, self._scope, self._last_id])
            rows = cursor.fetchall()
        fresh = [row for row in rows if row[1] not in self._seen]
        total = int(rows[0][6]) if rows else 0
        if total != self._sum + sum(row[1] for row in fresh) or (self._last_id and not rows):
            return self._compare_whole_log()
        for change_id, token, source, owner, *_ in fresh:
            self._seen[token] = (source, owner)
            self._last_id = max(self._last_id, change_id)
        self._sum = total
        return [Touched(*row[2:6]) for row in fresh]

    def _compare_whole_log(self) -> list[Touched]:
        log = Change.objects.using(database()).filter(scope=self._scope)
        rows = list(log.values_list("pk", "token", "source", "owner"))
        now = {token: (source, owner) for _, token, source, owner in rows}
        differing = {now.get(token) or self._seen[token] for token in now.keys() ^ self._seen.keys()}
        self._seen, self._sum, self._last_id = now, sum(now), max((row[0] for row in rows), default=0)
        if any(source == PUBLISHED for source, _ in differing):
            return [Touched(PUBLISHED, NOBODY, False, None)]  # the reader starts afresh, and needs no more
        stored = select_rows(Post, "source, scope, public, digest", "source", {source for source, _ in differing})
        posts = {source: (public, digest) for source, scope, public, digest in stored if scope == self._scope}
        return [Touched(source, owner, *posts.get(source, (False, None))) for source, owner in differing]


def _summing() -> str:
    # Every suggestion starts with this query, and the ORM would take five times as long to write it as it takes to run.
    return f"SELECT SUM(token) FROM {Change._meta.db_table} WHERE scope = %s"


def _reading_on() -> str:
    """With the sum again, as of the same moment as the rows."""
    changes, posts = Change._meta.db_table, Post._meta.db_table
    return (
        f"SELECT c.id, c.token, c.source, c.owner, p.public, p.digest, ({_summing()}) "
        f"FROM {changes} c LEFT JOIN {posts} p ON p.source = c.source AND p.scope = c.scope "
        f"WHERE c.scope = %s AND c.id >= %s"
    )
