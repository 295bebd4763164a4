"""The `TAGSUGGEST` setting, read when first needed."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.signals import setting_changed
from django.dispatch import receiver


@dataclass(frozen=True)
class Config:
    METHOD: str = "default"
    DIVERSIFY: str = "default"
    MIN_SCORE: float = 0.08
    AGGREGATION: str = "weighted"
    KEYWORD_WEIGHT: float = 0.15
    LOCAL_WEIGHT: float = 0.5
    TOPICS: int | str = 100
    SWEEPS: int = 1000
    RUNNER: str = "process"
    RETRAIN_AFTER: int | None = 200
    CACHE_DIR: str | Path | None = None
    SCOPE_ACCESS: str | None = None
    REQUESTS_PER_MINUTE: int | None = 3000
    FETCH_PAGES: bool = False
    ENCODER: str | None = None


@cache
def config() -> Config:
    given = getattr(settings, "TAGSUGGEST", {})
    if not isinstance(given, dict):
        raise ImproperlyConfigured(f"TAGSUGGEST must be a dict, not {given!r}.")
    known = [field.name for field in fields(Config)]
    for name in given:
        if name not in known:
            raise ImproperlyConfigured(f"TAGSUGGEST has no setting {name!r}. Choose from: {', '.join(known)}.")
    return Config(**given)


@receiver(setting_changed)
def _read_again(*, setting: str, **kwargs: Any) -> None:
    if setting == "TAGSUGGEST":
        config.cache_clear()
