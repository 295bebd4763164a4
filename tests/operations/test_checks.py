import re
from dataclasses import fields
from enum import IntEnum
from pathlib import Path

import pytest
from django.core import checks
from django.db import connections
from django.urls import include, path

import tagsuggest
from tagsuggest.conf import Config

urlpatterns = [path("", include("tagsuggest.urls"))]
BEAT = {"ours": {"task": "tagsuggest.collect", "schedule": 10}}
Isolation = IntEnum("Isolation", ["READ_COMMITTED", "SERIALIZABLE"])


class ChangesApart:
    def db_for_write(self, model, **hints):
        return "other" if model.__name__ == "Change" else None


@pytest.fixture(autouse=True)
def _a_login_page(settings):
    settings.LOGIN_URL = "admin:login"


def found():
    messages = checks.run_checks(tags=["tagsuggest"], include_deployment_checks=True)
    assert all(message.hint for message in messages)
    return {message.id.removeprefix("tagsuggest.") for message in messages}


def test_a_sound_site_passes(settings):
    settings.TAGSUGGEST = {field.name: field.default for field in fields(Config)}
    assert found() == set()
    settings.TAGSUGGEST, settings.CELERY_BEAT_SCHEDULE = {"RUNNER": "celery", "TOPICS": "auto"}, BEAT
    assert found() == set()
    settings.TAGSUGGEST, settings.CELERY_BEAT_SCHEDULE = {}, None
    assert found() == set()
    del settings.ROOT_URLCONF, settings.MIDDLEWARE
    assert found() == set()


@pytest.mark.parametrize("name", [field.name for field in fields(Config)])
def test_every_setting_is_checked(settings, name):
    settings.TAGSUGGEST = {name: [-1]}
    assert found() == {"E002"}


@pytest.mark.parametrize(
    ("mistake", "expected"),
    [
        ({"TAGSUGGEST": {"method": "TT"}}, "E001"),
        ({"TAGSUGGEST": []}, "E001"),
        ({"TAGSUGGEST": {"ENCODER": Path("encoder")}}, "E002"),  # a version records it as JSON
        ({"TAGSUGGEST": {"SCOPE_ACCESS": "no.such_function"}}, "E003"),
        ({"TAGSUGGEST": {"SCOPE_ACCESS": "math.pi"}}, "E003"),
        ({"CELERY_BEAT_SCHEDULE": BEAT}, "W005"),
        ({"TAGSUGGEST": {"RUNNER": "celery"}}, "W006"),
        ({"TAGSUGGEST": {"CACHE_DIR": Path(__file__, "cache")}}, "W007"),
        ({"TAGSUGGEST": {"CACHE_DIR": "media/cache"}, "MEDIA_ROOT": "media"}, "E008"),
        ({"DATABASE_ROUTERS": [ChangesApart()]}, "E009"),
        ({"ROOT_URLCONF": __name__, "LOGIN_URL": "/sso/"}, "W014"),
        ({"MIDDLEWARE": []}, "W015"),
        ({"TEMPLATES": []}, "E016"),
        ({"STATICFILES_FINDERS": []}, "W017"),
        ({"LOGIN_URL": "/accounts/login/"}, "W018"),
    ],
)
def test_a_mistake_in_the_settings(settings, mistake, expected):
    for name, value in mistake.items():
        setattr(settings, name, value)
    assert found() == {expected}


def test_a_missing_extra(settings, monkeypatch):
    monkeypatch.setattr("tagsuggest.checks.settings.find_spec", lambda name: None)
    settings.TAGSUGGEST = {"ENCODER": "some/model"}
    assert found() == {"W004"}


@pytest.mark.parametrize(
    ("vendor", "options", "expected"),
    [
        ("sqlite", {}, {"W010", "W011"}),
        ("sqlite", {"transaction_mode": "immediate", "init_command": "PRAGMA journal_mode = WAL"}, set()),
        ("mysql", {"charset": "utf8", "isolation_level": "repeatable read"}, {"W012", "W013"}),
        ("postgresql", {"isolation_level": Isolation.SERIALIZABLE}, {"W013"}),
        ("postgresql", {"isolation_level": Isolation.READ_COMMITTED}, set()),
    ],
)
def test_database_options(monkeypatch, vendor, options, expected):
    monkeypatch.setattr(connections["default"], "vendor", vendor)
    monkeypatch.setitem(connections["default"].settings_dict, "OPTIONS", options)
    assert found() == expected


def test_the_docs_list_every_check():
    source = "".join(file.read_text() for file in Path(tagsuggest.__file__).parent.glob("checks/*.py"))
    docs = Path(__file__).parents[2].joinpath("docs/checks.md").read_text()
    assert set(re.findall(r"tagsuggest\.[EW]\d+", source)) == set(re.findall(r"tagsuggest\.[EW]\d+", docs))
