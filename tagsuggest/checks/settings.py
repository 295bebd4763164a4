import os
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from tagsuggest.conf import config
from tagsuggest.errors import InvalidInput

RUNNERS = ("process", "celery", "command")


def check_settings(**kwargs: Any) -> list[CheckMessage]:
    try:
        config()
    except ImproperlyConfigured as error:
        return [Error(str(error), hint="Every key of TAGSUGGEST is optional and in capitals.", id="tagsuggest.E001")]
    return list(_values()) or [*_access_function(), *_extras(), *_beat(), *_cache_folder()]


def _values() -> Iterator[CheckMessage]:
    # Only what the site has set, since some of these load NumPy.
    for name, value in getattr(settings, "TAGSUGGEST", {}).items():
        if name in _FAULTS and (hint := _FAULTS[name](value)):
            yield Error(f"TAGSUGGEST[{name!r}] cannot be {value!r}.", hint=hint, id="tagsuggest.E002")


def _one_of(path: str) -> Callable[[Any], str]:
    def fault(value: Any) -> str:
        choices = list(import_string(path))
        return "" if value in choices else f"Choose from: {', '.join(choices)}."

    return fault


def _a_share(value: Any) -> str:
    return "" if type(value) in (int, float) and 0 <= value <= 1 else "Give a number from 0 to 1."


def _a_count_or_none(value: Any) -> str:
    return "" if value is None or (type(value) is int and value > 0) else "Give a whole number above 0, or None."


def _of_type(kind: Any, hint: str) -> Callable[[Any], str]:
    return lambda value: "" if isinstance(value, kind) else hint


def _a_training_option(name: str) -> Callable[[Any], str]:
    def fault(value: Any) -> str:
        from tagsuggest.training.job import training_options

        try:
            training_options({"topics": 2, "sweeps": 1, name: value})
        except InvalidInput as error:
            return f'{error} It can also be "auto".' if name == "topics" else str(error)
        return ""

    return fault


_FAULTS = {
    "METHOD": _one_of("tagsuggest.engine.methods.METHODS"),
    "DIVERSIFY": _one_of("tagsuggest.engine.diversity.DIVERSIFIERS"),
    "AGGREGATION": _one_of("tagsuggest.engine.mixing.AGGREGATIONS"),
    "RUNNER": _one_of("tagsuggest.checks.settings.RUNNERS"),
    "MIN_SCORE": _a_share,
    "KEYWORD_WEIGHT": _a_share,
    "LOCAL_WEIGHT": _a_share,
    "TOPICS": _a_training_option("topics"),
    "SWEEPS": _a_training_option("sweeps"),
    "RETRAIN_AFTER": _a_count_or_none,
    "REQUESTS_PER_MINUTE": _a_count_or_none,
    "FETCH_PAGES": _of_type(bool, "Give True or False."),
    "CACHE_DIR": _of_type(str | Path | None, "Give the path of a folder."),
    "SCOPE_ACCESS": _of_type(str | None, 'Give the dotted path of a function, such as "mysite.access.may_use".'),
    "ENCODER": _of_type(str | None, "Give a model's name or folder, as a string."),
}


def _access_function() -> Iterator[CheckMessage]:
    path = config().SCOPE_ACCESS
    try:
        fault = "" if not path or callable(import_string(path)) else "it is not a function."
    except ImportError as error:
        fault = str(error)
    if fault:
        yield Error(
            f"TAGSUGGEST['SCOPE_ACCESS'] names {path!r}, which cannot be used: {fault}",
            hint="Give the dotted path of a function that takes a user and a scope.",
            id="tagsuggest.E003",
        )


def _extras() -> Iterator[CheckMessage]:
    for name, is_on, extra, modules in (
        ("RUNNER", config().RUNNER == "celery", "celery", ["celery"]),
        ("ENCODER", config().ENCODER, "semantic", ["onnxruntime", "tokenizers", "usearch"]),
    ):
        if is_on and (missing := [module for module in modules if not find_spec(module)]):
            yield Warning(
                f"TAGSUGGEST[{name!r}] needs {', '.join(missing)}, which this environment lacks.",
                hint=f"Install django-tagsuggest with its {extra} extra.",
                id="tagsuggest.W004",
            )


def _beat() -> Iterator[CheckMessage]:
    scheduled = {entry.get("task") for entry in (getattr(settings, "CELERY_BEAT_SCHEDULE", None) or {}).values()}
    if "tagsuggest.collect" in scheduled:
        if config().RUNNER != "celery":
            yield Warning(
                "Celery beat sends tagsuggest.collect, but TAGSUGGEST['RUNNER'] is not \"celery\".",
                hint='Set it to "celery", or web servers will train in child processes too.',
                id="tagsuggest.W005",
            )
    elif config().RUNNER == "celery" and not apps.is_installed("django_celery_beat"):
        yield Warning(
            "CELERY_BEAT_SCHEDULE does not send tagsuggest.collect, so no run would start.",
            hint='Add "tagsuggest": {"task": "tagsuggest.collect", "schedule": 10}. '
            "If the schedule is set elsewhere, silence this check.",
            id="tagsuggest.W006",
        )


def _cache_folder() -> Iterator[CheckMessage]:
    if not (given := config().CACHE_DIR):
        return
    folder = Path(given).resolve()
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield Warning(
            f"TAGSUGGEST['CACHE_DIR'] is {folder}, which cannot be written.",
            hint="Choose a folder that the site's processes own, or each will hold its own copy of the models.",
            id="tagsuggest.W007",
        )
    for name in ("STATIC_ROOT", "MEDIA_ROOT"):
        if (served := getattr(settings, name)) and folder.is_relative_to(Path(served).resolve()):
            yield Error(
                f"TAGSUGGEST['CACHE_DIR'] is inside {name}, so anyone could download the models.",
                hint="Choose a folder that no web server serves.",
                id="tagsuggest.E008",
            )
