"""`register`, apart from `hosts` so that it can be imported and called before the models have loaded."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Model, QuerySet

Attribute = str | Callable[[Any], Any]
_waiting: list[Callable[[], None]] = []


def register(
    model: type[Model],
    *,
    tags: Attribute,
    title: Attribute,
    description: Attribute | None = None,
    url: Attribute | None = None,
    owner: Attribute | None = None,
    created: Attribute | None = None,
    public: Attribute | bool | None = None,
    new_tags: bool = True,
    scope: str | Callable[[Any], str] | None = None,
    queryset: QuerySet[Any] | None = None,
) -> None:
    """Learn from a model's objects. Each field argument is an attribute's name, or a function of the object.

    Objects with an owner are private unless `public` says otherwise. The scope defaults to the model's label, such as
    "blog.article". `queryset` limits the objects, or selects the related rows that the functions read.
    """
    if not apps.is_installed("tagsuggest"):
        raise ImproperlyConfigured("tagsuggest.register() needs 'tagsuggest' in INSTALLED_APPS. Add it there.")
    fields = {"tags": tags, "title": title, "description": description, "url": url}
    fields |= {"owner": owner, "created": created}
    _waiting.append(partial(_add, model, {**fields, "public": public}, new_tags, scope, queryset))
    if apps.models_ready:
        finish_registering()


def finish_registering() -> None:
    """Carry out the calls made so far. One in a models.py waits for this, since its relations may still be names."""
    while _waiting:
        _waiting.pop(0)()


def _add(*arguments: Any) -> None:
    from tagsuggest.hosts import arguments as checks
    from tagsuggest.hosts import registry, signals

    host = checks.make_host(*arguments)
    if registry.add(host):
        signals.connect(host)
