"""Every unusual choice at once: a replica, ATOMIC_REQUESTS, a UUID user without a username, naive times."""

from tests.settings import *  # noqa: F403
from tests.settings import DATABASES, INSTALLED_APPS

main = {**DATABASES["default"], "ATOMIC_REQUESTS": True}
main["TEST"] = {**main.get("TEST", {}), "DEPENDENCIES": []}
if "sqlite" not in main["ENGINE"]:
    main["NAME"] += "_unusual"
# The other two have no engine, so any query that reaches them fails.
DATABASES = {"default": {}, "replica": {}, "main": main}


class Router:
    def db_for_read(self, model, **hints):
        return "replica" if model._meta.app_label == "tagsuggest" else "main"

    def db_for_write(self, model, **hints):
        return "main"

    def allow_relation(self, first, second, **hints):
        return True


DATABASE_ROUTERS = [Router()]
INSTALLED_APPS = [*INSTALLED_APPS, "tests.operations.unusual"]
AUTH_USER_MODEL = "unusual.Member"
USE_TZ = False
TIME_ZONE = "America/St_Johns"
