"""The example site's settings, with those of a `Deployment` on top."""

import json
import os

from project.settings import *  # noqa: F403

globals().update(json.loads(os.environ["DEPLOYMENT"]))
