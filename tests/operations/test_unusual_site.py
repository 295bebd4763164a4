import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_routers_atomic_requests_a_uuid_user_naive_times_and_asgi(request):
    command = [sys.executable, "-m", "pytest", "-q", "--ds=tests.operations.unusual.settings", "--no-migrations"]
    command += ["-p", "no:cacheprovider", "--tb=short", str(Path(__file__).parent / "unusual")]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment["UNUSUAL_SITE"] = "1"
    child = subprocess.run(command, cwd=request.config.rootpath, env=environment, capture_output=True, text=True)
    assert child.returncode == 0, child.stdout + child.stderr
