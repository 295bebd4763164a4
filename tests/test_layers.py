"""Imports point one way, and what a web process loads stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "tagsuggest"
LAYERS = [
    {"errors", "limits"},
    {"engine", "formats"},
    {"conf", "models", "migrations"},
    {"services", "hosts", "training", "evaluation"},
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(name):
    """All that is not listed is an interface, and stands on top."""
    return next((number for number, names in enumerate(LAYERS) if name in names), len(LAYERS))


def test_no_module_imports_from_a_higher_layer():
    faults = []
    for path in PACKAGE.rglob("*.py"):
        own = layer(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        for name in imports(path):
            top, _, rest = name.partition(".")
            if (top == "tagsuggest" and layer(rest.partition(".")[0]) > own) or (top == "django" and own < 2):
                faults.append(f"{path.relative_to(PACKAGE)} imports {name}")
    assert faults == []


SITE = """
import sys, django
from django.conf import settings
from django.core.management import call_command
settings.configure(
    INSTALLED_APPS=["django.contrib.admin", "django.contrib.auth", "django.contrib.contenttypes", "tagsuggest"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
)
django.setup()
import tagsuggest
print(*sys.modules)
call_command("migrate", verbosity=0)
user = django.contrib.auth.get_user_model().objects.create(username="ann")
tagsuggest.save_post(user, "https://e.test/", title="Tea", tags=["tea"], public=True)
for method in ("default", "wLM", "cooccurrence"):
    tagsuggest.suggest(user, title="Tea", method=method, diversify="edc")
tagsuggest.complete(user, "t"), tagsuggest.related(user, "https://e.test/"), tagsuggest.similarity("tea", "coffee")
print(*sys.modules)
"""


@pytest.mark.slow
def test_heavy_libraries_stay_out_of_start_up_and_serving():
    printed = subprocess.run([sys.executable, "-c", SITE], capture_output=True, text=True, check=True).stdout
    at_start, after_serving = (set(line.split()) for line in printed.splitlines())
    assert not at_start & {"numpy", "regex"}
    assert "numpy" in after_serving
    assert not after_serving & {"numba", "sklearn", "scipy", "nltk", "celery", "matplotlib", "onnxruntime"}
