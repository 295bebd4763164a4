"""The example site's settings, with those of a `Deployment` on top."""

import json
import os
import sys

from project.settings import *  # noqa: F403

globals().update(json.loads(os.environ["DEPLOYMENT"]))
sys.modules.update(dict.fromkeys(globals().get("NOT_INSTALLED", ())))
