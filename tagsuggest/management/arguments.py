"""What the commands' arguments name."""

from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.management.base import CommandError

from tagsuggest.hosts.registry import feeding
from tagsuggest.models.base import DEFAULT_SCOPE


def find_user(name: str) -> Any:
    model = get_user_model()
    try:
        return model._default_manager.get(**{model.USERNAME_FIELD: name})
    except ObjectDoesNotExist:
        raise CommandError(f"There is no user named {name!r}.") from None


def find_scope(scope: str) -> str:
    """A mistyped name would otherwise pass for an empty scope."""
    if scope != DEFAULT_SCOPE and not feeding(scope):
        from tagsuggest.training.schedule import known_scopes  # loads the training code

        if scope not in (known := known_scopes()):
            raise CommandError(f"The scope {scope!r} has no posts. Choose from: {', '.join(known)}.")
    return scope
