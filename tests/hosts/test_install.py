"""The package as a user gets it: built, installed outside the checkout, and set up by the README's own steps.

With TEST_FULL_INSTALL=1, pip also fetches the declared dependencies. Otherwise this environment's are borrowed.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
IS_FULL = bool(os.environ.get("TEST_FULL_INSTALL"))
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name not in ("DJANGO_SETTINGS_MODULE", "PYTHONPATH")
}

MODELS = """
from taggit.managers import TaggableManager

class Article(models.Model):
    headline = models.CharField(max_length=200)
    body = models.TextField(blank=True)
    tags = TaggableManager()
"""
ARTICLES = """
for headline in ("Sleeper to Vienna", "The new sleeper to Prague", "Sleeper fares compared"):
    Article.objects.create(headline=headline).tags.add("night trains")
"""
VISIT = """
import json, re
from django.contrib.staticfiles import finders
from django.test import Client
client = Client(headers={"Host": "localhost"})
client.force_login(User.objects.create_superuser("editor"))
page = client.get("/admin/blog/article/add/").text
address, scope = (re.search(f'data-{name}="(.*?)"', page)[1] for name in ("suggest", "scope"))
answer = client.post(address, {"scope": scope, "title": "A sleeper to Rome"}, "application/json").json()
print(json.dumps([answer["suggestions"][0]["tag"], finders.find("tagsuggest/widget.js")]))
"""


def run(*command, cwd):
    child = subprocess.run([*map(str, command)], cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert child.returncode == 0, child.stdout + child.stderr
    return child.stdout


def install(folder, *requirements, is_full=False):
    """A new virtual environment with the requirements, and its Python."""
    venv.create(folder / "venv", symlinks=True)
    python = folder / "venv" / "bin" / "python"
    options = []
    if not is_full:
        packages = next(folder.glob("venv/lib/*/site-packages"))
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *options, *requirements, cwd=folder)
    return python


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}", cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_whole_app_and_nothing_else(wheel):
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (path for path in (ROOT / "tagsuggest").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    assert names == {path.relative_to(ROOT).as_posix() for path in files}
    for part in ("widget.html", "widget.js", "ranker.safetensors", "wordnet.safetensors", "openapi.yaml"):
        assert any(name.endswith(part) for name in names), part


def test_the_readmes_steps_give_a_new_site_suggestions(wheel, tmp_path, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPYCACHEPREFIX", str(tmp_path / "bytecode"))
    monkeypatch.setitem(ENVIRONMENT, "PYTHONDONTWRITEBYTECODE", "")
    python = install(tmp_path, wheel, *(["django-taggit"] if IS_FULL else []), is_full=IS_FULL)
    run(python, "-m", "django", "startproject", "mysite", cwd=tmp_path)
    site = tmp_path / "mysite"

    def manage(*arguments):
        return run(python, "manage.py", *arguments, cwd=site)

    def append(name, text):
        (site / name).write_text(f"{(site / name).read_text()}\n{text}")

    manage("startapp", "blog")
    append("blog/models.py", MODELS)
    append("mysite/settings.py", 'INSTALLED_APPS += ["blog", "taggit"]')
    for command in (["makemigrations"], ["migrate"], ["shell", "-c", ARTICLES]):
        manage(*command)

    section = re.search(r"^## Add it to your site$(.*?)(^## |\Z)", (ROOT / "README.md").read_text("utf-8"), re.M | re.S)
    for language, code in re.findall(r"```(\w+)\n(.*?)```", section[1], re.S):
        if language == "python":
            append(code.splitlines()[0].removeprefix("# "), code)
        else:
            for line in code.splitlines():
                manage(*shlex.split(line.removeprefix("python manage.py")))

    tag, script = json.loads(manage("shell", "--verbosity=0", "-c", VISIT))
    assert tag == "night trains"
    assert Path(script).is_relative_to(tmp_path / "venv")


def test_it_installs_from_a_git_url(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not on the PATH")
    # A repository of its own, since the checkout may be an archive or have changes.
    source = tmp_path / "source"
    shutil.copytree(ROOT / "tagsuggest", source / "tagsuggest")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "The package"]):
        run(*git, *command, cwd=source)
    python = install(tmp_path, f"git+{source.as_uri()}")
    code = "from tagsuggest.engine import wordnet; print(wordnet.are_synonyms('car', 'automobile'), wordnet.__file__)"
    assert run(python, "-c", code, cwd=tmp_path).startswith(f"True {tmp_path / 'venv'}")
