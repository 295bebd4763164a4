"""A site that is moved with `dumpdata` and `loaddata`."""

import subprocess
import sys

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

import tagsuggest
from tagsuggest.models import Change, Snapshot
from tagsuggest.services import rules
from tagsuggest.services.live import forget_all
from tagsuggest.services.snapshots import publish_index

LOAD_INTO_ANOTHER_DATABASE = """
import sys, django
from django.conf import settings
from django.core.management import call_command

settings.configure(
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "tagsuggest"],
    DATABASES={name: {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"} for name in ("default", "new")},
)
django.setup()
call_command("migrate", database="new", verbosity=0)
call_command("loaddata", sys.argv[1], database="new")
"""


def dumped(folder):
    path = folder / "site.json"
    call_command("dumpdata", "auth.user", "tagsuggest", natural_foreign=True, natural_primary=True, output=path)
    return path


def offered():
    return [found.tag for found in tagsuggest.complete(None, "gi")]


def test_a_post_whose_owner_got_a_new_id_can_be_deleted(ann, tmp_path):
    tagsuggest.save_post(ann, "id:1", tags=["gift"], public=True)
    publish_index()
    dump = dumped(tmp_path)
    for model in (User, Snapshot, Change):
        model.objects.all().delete()
    forget_all()

    call_command("loaddata", dump, verbosity=0)
    moved = User.objects.get()
    assert (moved.pk != ann.pk, offered()) == (True, ["gift"])
    assert tagsuggest.delete_post(moved, "id:1")
    assert offered() == []


@pytest.mark.slow
def test_loading_into_another_database_leaves_the_default_one_alone(ann, tmp_path):
    tagsuggest.save_post(ann, "id:1", tags=["gift"])
    rules.block(ann, "spam")
    command = [sys.executable, "-c", LOAD_INTO_ANOTHER_DATABASE, dumped(tmp_path)]
    child = subprocess.run(command, capture_output=True, text=True)
    assert "Installed" in child.stdout, child.stderr
