import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

from django.core.management import BaseCommand, CommandError

from project.settings import BASE_DIR


class Command(BaseCommand):
    help = "Runs Redis, a Celery worker, beat and the example site, and stops them all when one of them ends."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: str, port: int, **options: Any) -> None:
        redis = shutil.which("redis-server") or shutil.which("valkey-server")
        if redis is None:
            raise CommandError("redis-server is not on the PATH. Install Redis, or run `make demo`, which needs none.")
        with socket.create_server(("127.0.0.1", 0)) as spare:
            redis_port = spare.getsockname()[1]
        celery = [sys.executable, "-m", "celery", "--quiet", "--app", "project.celery"]
        commands = {
            "Redis": [redis, "--bind", "127.0.0.1", "--port", str(redis_port), "--save", "", "--loglevel", "warning"],
            "The worker": [*celery, "worker", "--concurrency", "2"],
            "Beat": [*celery, "beat"],
            "The site": [sys.executable, "manage.py", "runserver", f"127.0.0.1:{port}", "--noreload", "--insecure"],
        }
        environment = os.environ | {"DEMO_BROKER_URL": f"redis://127.0.0.1:{redis_port}"}
        for ending in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            processes = {}
            for name, command in commands.items():
                # Out of Ctrl-C's reach, so that Redis is the last to stop.
                process = subprocess.Popen(command, cwd=BASE_DIR, env=environment, start_new_session=True)
                stack.callback(stop, process)
                processes[name] = process
            self.stdout.write(f"Open http://127.0.0.1:{port}/admin/tagsuggest/run/status/ and press Retrain now.")
            while not (ended := [name for name, process in processes.items() if process.poll() is not None]):
                time.sleep(0.2)
            raise CommandError(f"{ended[0]} ended, so the rest was stopped.")


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(10)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        os.killpg(process.pid, signal.SIGKILL)  # a worker in the middle of a stage, with its pool
        process.wait()
