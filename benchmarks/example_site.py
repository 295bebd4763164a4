"""The example site, on a database that is thrown away."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.core.management import call_command
from django.test import override_settings


@contextmanager
def example_site() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="project.settings", DEMO_DIR=folder)
        django.setup()
        with override_settings(TAGSUGGEST={"CACHE_DIR": Path(folder, "cache")}):  # and so no fetching
            call_command("migrate", verbosity=0)
            yield Path(folder)
