"""What the models share: one database, scopes that compare exactly, and quick inserts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from django.apps import apps
from django.db import OperationalError, connections, models, router, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.constants import OnConflict

from tagsuggest import limits

DEFAULT_SCOPE = "default"
M = TypeVar("M", bound=models.Model)
T = TypeVar("T")
_ROWS_PER_STATEMENT = 64


def database() -> str:
    """The alias for writes, and for reads too: a replica's lag would break "forgets at once"."""
    return router.db_for_write(apps.get_model("tagsuggest", "Post"))


def canonical_owner(user_pk: Any) -> Any:
    """As the database gives it back. A UUID can be written in several ways, and each would hash to another owner."""
    return _owner_field().to_python(user_pk)


def stored_owner(user_pk: Any) -> Any:
    """A user's primary key as a query written by hand needs it. That differs for a UUID."""
    return _owner_field().get_db_prep_save(user_pk, connections[database()])


@cache
def _owner_field() -> Any:
    return apps.get_model("tagsuggest", "Post")._meta.get_field("owner")


class PrimaryQuerySet(models.QuerySet[M]):
    """Reads from `database()` unless told otherwise, also through a relation or a prefetch, which `using` misses."""

    _db: str | None

    @property
    def db(self) -> str:
        return self._db or database()


class ScopeField(models.CharField):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": limits.SCOPE_LENGTH, "default": DEFAULT_SCOPE, **kwargs})

    def db_parameters(self, connection: BaseDatabaseWrapper) -> dict[str, str | None]:
        # MySQL's default collations would make `Acme` and `acme` one scope.
        return {
            **super().db_parameters(connection),
            "collation": "utf8mb4_bin" if connection.vendor == "mysql" else None,
        }


def chunked(values: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists short enough for `__in` on every database."""
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def in_transaction(work: Callable[[], T], attempts: int = 3) -> T:
    """Do all of it or none. InnoDB's gap locks can deadlock writers of different rows, so the loser tries again."""
    connection = connections[database()]
    try:
        with transaction.atomic(using=connection.alias):
            return work()
    except OperationalError as error:
        is_ours = connection.get_autocommit()  # a deadlock ends the caller's transaction too, if there is one
        if "deadlock" not in str(error).lower() or not is_ours or attempts == 1:
            raise
    return in_transaction(work, attempts - 1)


@contextmanager
def large_page_cache(size: int) -> Iterator[None]:
    """For bulk writes. SQLite's usual 2 MB hold few of the index pages that hashed keys scatter them over."""
    connection = connections[database()]
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        usual = cursor.execute("PRAGMA cache_size").fetchone()[0]
        cursor.execute(f"PRAGMA cache_size = -{max(size // 1024, 32_000)}")  # in KiB
    try:
        yield
    finally:
        if connection.connection:  # Django's cursor would refuse in a transaction that has failed
            connection.connection.execute(f"PRAGMA cache_size = {usual}")


def insert_rows(
    model: type[models.Model],
    names: tuple[str, ...],
    rows: Sequence[Sequence[Any]],
    *,
    ignore_conflicts: bool = False,
    upsert_on: str | None = None,
) -> None:
    """`bulk_create` for values that are ready for the database, at a fifth of its cost."""
    if not rows:
        return
    connection = connections[database()]
    statement = partial(_insert_statement, connection.alias, model, names, ignore_conflicts, upsert_on)
    # MySQL's driver joins rows itself, within the server's limit on a packet.
    joined = 0 if connection.vendor == "mysql" else len(rows) - len(rows) % _ROWS_PER_STATEMENT
    with connection.cursor() as cursor:
        if joined:
            groups = [list(chain.from_iterable(group)) for group in chunked(rows[:joined], _ROWS_PER_STATEMENT)]
            cursor.executemany(statement(_ROWS_PER_STATEMENT), groups)
        if rows[joined:]:
            cursor.executemany(statement(1), rows[joined:])


def select_rows(
    model: type[models.Model], columns: str, column: str, values: Iterable[Any], **equal: Any
) -> list[tuple[Any, ...]]:
    """Plain values by an indexed column. The ORM takes longer to prepare a long `__in` than the database to answer."""
    rows = []
    with connections[database()].cursor() as cursor:
        for chunk in chunked(values):
            conditions = [*(f"{name} = %s" for name in equal), f"{column} IN ({','.join(['%s'] * len(chunk))})"]
            statement = f"SELECT {columns} FROM {model._meta.db_table} WHERE {' AND '.join(conditions)}"
            cursor.execute(statement, [*equal.values(), *chunk])
            rows += cursor.fetchall()
    return rows


def delete_rows(model: type[models.Model], column: str, values: Sequence[int]) -> None:
    """Delete by an indexed column, with no signal and no cascade."""
    connection, table = connections[database()], model._meta.db_table
    statement = f"DELETE FROM {table} WHERE {column} IN ({','.join(['%s'] * len(values))})"
    if connection.vendor == "mysql":
        # For a list it may scan the table, and so wait for other transactions' uncommitted rows.
        listed = " UNION ALL ".join(["SELECT %s AS wanted"] * len(values))
        statement = f"DELETE {table} FROM ({listed}) AS listed STRAIGHT_JOIN {table} ON {column} = wanted"
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


@cache
def _insert_statement(
    alias: str,
    model: type[models.Model],
    names: tuple[str, ...],
    ignore_conflicts: bool,
    upsert_on: str | None,
    rows: int,
) -> str:
    ops: Any = connections[alias].ops
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns = [field.column for field in fields]
    conflict = OnConflict.UPDATE if upsert_on else OnConflict.IGNORE if ignore_conflicts else None
    values = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * rows)
    return (
        f"{ops.insert_statement(on_conflict=conflict)} {ops.quote_name(model._meta.db_table)} "
        f"({', '.join(map(ops.quote_name, columns))}) VALUES {values} "
        f"{ops.on_conflict_suffix_sql(fields, conflict, [name for name in columns if name != upsert_on], [upsert_on])}"
    )
