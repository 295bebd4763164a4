"""Runs tests/hosts/site, whose apps would slow every other test and add their scopes to it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_the_host_site(request):
    pytest.importorskip("wagtail")
    command = [sys.executable, "-m", "pytest", "-q", "--ds=tests.hosts.site.settings", "--no-migrations"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    command += ["-p", "no:cacheprovider", str(Path(__file__).parent / "site")]
    child = subprocess.run(command, cwd=request.config.rootpath, env=environment, capture_output=True, text=True)
    assert child.returncode == 0, child.stdout + child.stderr
    if skips := [line for line in child.stdout.splitlines() if line.startswith("SKIPPED")]:
        pytest.skip(f"the rest passed, but: {skips[0]}")
