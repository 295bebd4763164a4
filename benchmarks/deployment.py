"""The example site in real processes, on this process's database. The fault tests use it too."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.test import Client

ROOT = Path(__file__).resolve().parent.parent
# On Linux, a process started this way ends even if its parent is killed before it can clean up.
_ENDING_WITH_US = ["setpriv", "--pdeathsig", "TERM"] if shutil.which("setpriv") else []
# REST framework loads these wherever it finds them. They are here for the tests, and no dependency of the app.
EXTRAS = ["markdown", "psycopg", "pygments", "requests", "yaml"]


class Deployment(ExitStack):
    """Leaving it ends every process that it started."""

    def __init__(self, folder: Path, **overrides: Any) -> None:
        super().__init__()
        self.log = folder / "processes.log"
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "benchmarks.deployed_settings",
            "DEMO_DIR": str(folder),
            "XDG_CACHE_HOME": str(folder),
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        names = ("ENGINE", "NAME", "HOST", "PORT", "USER", "PASSWORD", "OPTIONS")
        database = {name: connection.settings_dict[name] for name in names} | {"CONN_MAX_AGE": 60}
        self.settings = {"DATABASES": {"default": database}, "SECRET_KEY": settings.SECRET_KEY, **overrides}

    def start(self, *command: str, **options: Any) -> subprocess.Popen[bytes]:
        environment = self.environment | {"DEPLOYMENT": json.dumps(self.settings, default=str)}
        command = (*_ENDING_WITH_US, *command)
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                command, cwd=ROOT, env=environment, stdout=log, stderr=log, start_new_session=True, **options
            )
        self.callback(kill, process)
        return process

    def python(self, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
        return self.start(sys.executable, *arguments, **options)

    def manage(self, *arguments: str) -> subprocess.Popen[bytes]:
        return self.python("-m", "django", *arguments, "--skip-checks")

    def gunicorn(self, *options: str) -> tuple[subprocess.Popen[bytes], int]:
        """The process and its port, on which requests wait until it is up."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            bind = f"--bind=fd://{listener.fileno()}"
            command = ["-m", "gunicorn", "--no-control-socket", bind, *options, "project.wsgi"]
            server = self.python(*command, pass_fds=[listener.fileno()])
            return server, listener.getsockname()[1]


def kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Visitor:
    """A signed-in user of a server on this machine."""

    def __init__(self, user: Any, port: int) -> None:
        client, token = Client(), "t" * 32
        client.force_login(user)
        self.user, self.port = user, port
        cookies = f"sessionid={client.cookies['sessionid'].value}; csrftoken={token}"
        self.headers = {"Cookie": cookies, "X-CSRFToken": token, "Content-Type": "application/json"}

    def send(self, method: str, path: str, body: Any = None) -> bytes:
        """Raises `OSError` for an error of any kind."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as server:
            server.request(method, path, None if body is None else json.dumps(body), self.headers)
            response = server.getresponse()
            content = response.read()
        if response.status >= 400:
            raise OSError(f"{method} {path} gave {response.status}: {content[:200]!r}")
        return content

    def post(self, endpoint: str, **body: Any) -> Any:
        return json.loads(self.send("POST", f"/api/{endpoint}/", body))
