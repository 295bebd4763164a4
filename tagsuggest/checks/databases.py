from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.checks import CheckMessage, Error, Warning
from django.db import connections, router

from tagsuggest.models.base import database


def check_database(**kwargs: Any) -> list[CheckMessage]:
    return [*_routing(), *_options(connections[database()].vendor, _given_options())]


def check_sqlite_journal(**kwargs: Any) -> list[CheckMessage]:
    if connections[database()].vendor != "sqlite" or "wal" in _given_options().get("init_command", "").lower():
        return []
    return [
        Warning(
            "SQLite is not in WAL mode, so saves wait while a run reads the posts, and a run uses one core.",
            hint=f'Add "init_command": "PRAGMA journal_mode=WAL" to DATABASES[{database()!r}]["OPTIONS"].',
            id="tagsuggest.W011",
        )
    ]


def _given_options() -> dict[str, Any]:
    options: dict[str, Any] = connections[database()].settings_dict["OPTIONS"]
    return options


def _routing() -> Iterator[CheckMessage]:
    models = [get_user_model(), *apps.get_app_config("tagsuggest").get_models()]
    if apart := [model._meta.label for model in models if router.db_for_write(model) != database()]:
        yield Error(
            f"The routers send posts to the database {database()!r}, but not {', '.join(apart)}.",
            hint="Route all of tagsuggest's models to the database that holds the users.",
            id="tagsuggest.E009",
        )


def _options(vendor: str, options: dict[str, Any]) -> Iterator[CheckMessage]:
    place = f'DATABASES[{database()!r}]["OPTIONS"]'
    if vendor == "sqlite" and str(options.get("transaction_mode")).upper() not in ("IMMEDIATE", "EXCLUSIVE"):
        yield Warning(
            'With SQLite\'s default transaction mode, a save that meets another fails as "database is locked".',
            hint=f'Add "transaction_mode": "IMMEDIATE" to {place}.',
            id="tagsuggest.W010",
        )
    if vendor == "mysql" and options.get("charset", "utf8mb4") != "utf8mb4":
        yield Warning(
            f"The character set {options['charset']!r} cannot hold every tag, such as an emoji.",
            hint=f'Set "charset": "utf8mb4" in {place}.',
            id="tagsuggest.W012",
        )
    # A name on MySQL; on PostgreSQL a member of the driver's enum.
    level = options.get("isolation_level", "read committed")
    if vendor != "sqlite" and str(getattr(level, "name", level)).lower().replace("_", " ") != "read committed":
        yield Warning(
            "At an isolation level other than read committed, saves can fail and suggestions can lag.",
            hint=f'Remove "isolation_level" from {place}.',
            id="tagsuggest.W013",
        )
