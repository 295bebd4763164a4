import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
VISIT = """
import os
from django.test import Client
client = Client(SERVER_NAME="localhost")
form = {"username": os.environ["NAME"], "password": os.environ["PASSWORD"]}
page = client.post("/accounts/login/", form, follow=True)
print(page.request["PATH_INFO"], page.text.count('class="bookmark-title"'), page.text.count('class="shared"'))
"""


def manage(folder, *arguments, **variables):
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "project.settings", "DEMO_DIR": str(folder)} | variables
    done = subprocess.run(
        [sys.executable, "manage.py", *arguments], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def sign_in(folder, *arguments):
    """Prepare the demo, sign in as it says, and give the password and what the first page showed."""
    name, password = re.search(r"Sign in as: (\S+)\nPassword: +(\S+)", manage(folder, "demo", *arguments)).groups()
    return password, manage(folder, "shell", "-v0", "-c", VISIT, NAME=name, PASSWORD=password).strip()


def test_the_demo_loads_the_samples_or_an_export_and_says_how_to_sign_in(tmp_path):
    export = tmp_path / "my bookmarks.html"
    export.write_text('<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="https://e.test/" TAGS="tea">Tea</A></DL>')
    first_password, samples = sign_in(tmp_path / "one")
    second_password, own = sign_in(tmp_path / "two", str(export))
    assert (samples, own) == ("/ 30 30", "/ 1 0")
    assert first_password != second_password
