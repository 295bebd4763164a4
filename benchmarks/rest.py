"""REST suggest and complete under gunicorn, against an empty view with the same token authentication.

The history is a JSON Lines file in time order. All but its last posts are imported as public, and each of those is then
asked about by its own user. The three kinds of request take turns, so that noise touches them alike.
"""

import argparse
import gzip
import http.client
import io
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import django
from django.apps import apps
from django.core.management import call_command

from benchmarks.deployment import EXTRAS
from benchmarks.tables import at_most, print_table

# That of a new Django project.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
SETTINGS = """
import sys
from pathlib import Path
sys.modules.update(dict.fromkeys(%r))
FOLDER = Path(__file__).parent
SECRET_KEY, ALLOWED_HOSTS, ROOT_URLCONF = "unused", ["127.0.0.1"], "rest_urls"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "rest_framework.authtoken", "tagsuggest"]
MIDDLEWARE = %r
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": FOLDER / "db", "CONN_MAX_AGE": %d}}
REST_FRAMEWORK = {"DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"]}
TAGSUGGEST = {"CACHE_DIR": FOLDER / "cache", "REQUESTS_PER_MINUTE": 10**6}
"""
URLS = """
from django.urls import include, path
from rest_framework import permissions, response, views

class Empty(views.APIView):
    permission_classes = [permissions.IsAuthenticated]
    def post(self, request):
        return response.Response({})

urlpatterns = [path("empty/", Empty.as_view()), path("", include("tagsuggest.api.urls"))]
"""


def load(history: Path, asked: int, folder: Path) -> list[tuple[str, dict[str, Any]]]:
    """Import all but the last posts, and give each of those with its user's token."""
    with (gzip.open if history.suffix == ".gz" else open)(history, "rt", encoding="utf-8") as file:
        lines = list(file)
    (folder / "past.jsonl").write_text("".join(lines[:-asked]), "utf-8")
    call_command("migrate", verbosity=0)
    call_command("tagsuggest_import", str(folder / "past.jsonl"), public=True, stdout=io.StringIO())
    users, tokens = (apps.get_model(label).objects for label in ("auth.User", "authtoken.Token"))
    posts = [post for post in map(json.loads, lines[-asked:]) if post["tags"]]
    return [(tokens.get_or_create(user=users.get_or_create(username=p["user"])[0])[0].key, p) for p in posts]


def request(port: int, path: str, token: str, body: dict[str, Any]) -> float:
    """Milliseconds, with the connection's opening."""
    headers, data = {"Authorization": f"Token {token}", "Content-Type": "application/json"}, json.dumps(body).encode()
    started = time.perf_counter()
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("POST", path, data, headers)
    response = connection.getresponse()
    answer = response.read()
    connection.close()
    if response.status != 200:
        raise SystemExit(f"{path} answered {response.status}: {answer[:300]!r}")
    return 1000 * (time.perf_counter() - started)


def one_pass(label: str, port: int, questions: list[tuple[str, dict[str, Any]]]) -> dict[str, float]:
    """Each view's median, as a multiple of the empty view's."""
    times: dict[str, list[float]] = {"empty": [], "suggest": [], "complete": []}
    for token, post in questions:
        context = {name: post.get(name, "") for name in ("url", "title", "description")}
        for name, taken in times.items():
            typed = {"typed": post["tags"][0][:2]} if name == "complete" else {}
            taken.append(request(port, f"/{name}/", token, context | typed))
    ratios = {name: median(taken) / median(times["empty"]) for name, taken in times.items()}
    rows = [(name, median(taken), quantiles(taken, n=100)[-1], ratios[name]) for name, taken in times.items()]
    print_table((label, "Median ms", "99th percentile", "÷ empty"), rows)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("history", type=Path)
    parser.add_argument("--asked", type=int, default=1000)
    parser.add_argument("--conn-max-age", type=int, default=0, help="Django's CONN_MAX_AGE")
    parser.add_argument("--bare", action="store_true", help="with no middleware, which makes the empty view quicker")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as listener:
        folder = Path(name)
        (folder / "rest_settings.py").write_text(
            SETTINGS % (EXTRAS, [] if options.bare else MIDDLEWARE, options.conn_max_age)
        )
        (folder / "rest_urls.py").write_text(URLS)
        sys.path.insert(0, name)
        os.environ["DJANGO_SETTINGS_MODULE"] = "rest_settings"
        django.setup()
        questions = load(options.history, options.asked, folder)
        command = [sys.executable, "-m", "gunicorn", f"--bind=fd://{listener.fileno()}", "--log-level=warning"]
        command += [f"--pythonpath={name}", "django.core.wsgi:get_wsgi_application()"]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                one_pass("Each user's first request among them", listener.getsockname()[1], questions)
                ratios = one_pass("Users' own indexes loaded", listener.getsockname()[1], questions)
                at_most("REST suggest ÷ the empty view", ratios["suggest"], 1.9)
                at_most("REST complete ÷ the empty view", ratios["complete"], 1.5)
                worker = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()[0]
                pages = int(Path(f"/proc/{worker}/statm").read_text().split()[1])
                at_most("The web process, resident MB", pages * os.sysconf("SC_PAGE_SIZE") / 1e6, 110)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
