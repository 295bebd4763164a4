"""Who may use which scope. Every endpoint asks `may_use`; Python callers are trusted."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.module_loading import import_string

from tagsuggest.conf import config
from tagsuggest.models.base import DEFAULT_SCOPE


class Policy(NamedTuple):
    permits: Callable[[Any], bool]
    new_tags: bool = True


_CLOSED = Policy(permits=lambda user: False)
_policies = {DEFAULT_SCOPE: Policy(permits=lambda user: True)}


def set_policy(scope: str, policy: Policy) -> None:
    _policies[scope] = policy


def policy(scope: str) -> Policy:
    return _policies.get(scope, _CLOSED)


def may_use(user: Any, scope: str) -> bool:
    """The site's `SCOPE_ACCESS` function decides. Where there is none, or it answers None, the scope's policy does."""
    if not (user and user.is_authenticated and user.is_active):
        return False
    hook = config().SCOPE_ACCESS
    verdict = import_string(hook)(user, scope) if hook else None
    return bool(policy(scope).permits(user) if verdict is None else verdict)
