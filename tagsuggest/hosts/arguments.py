"""Checks on a `register` call. Each error names the argument and the fix."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.exceptions import ImproperlyConfigured
from django.db import models

from tagsuggest.errors import InvalidInput
from tagsuggest.hosts.attributes import Path, Reader, field_named
from tagsuggest.hosts.host import Host
from tagsuggest.hosts.tag_fields import TagField
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.cleaning import clean_scope

_TEXT = "Name a text field, or a text field of the related model, such as 'author.name'."
_FIXES = {
    "tags": "Name a TaggableManager or ManyToManyField, or pass a function such as lambda o: o.keywords.split(',').",
    "title": _TEXT,
    "description": _TEXT,
    "url": _TEXT,
    "owner": "Name a foreign key to the user model, or reach one with dots, such as 'profile.user'.",
    "created": "Name a DateTimeField or DateField.",
    "public": "Name a BooleanField, or pass a function such as lambda o: o.status == 'published'.",
}


def wrong(model: Any, argument: str, problem: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"tagsuggest.register({model.__name__}, {argument}=...): {problem}")


def make_host(model: Any, given: Mapping[str, Any], new_tags: Any, scope: Any, queryset: Any) -> Host:
    _check_model(model)
    readers = {
        argument: _reader(model, argument, value)
        for argument, value in {**given, "created": given["created"] or _creation_field(model)}.items()
        if value is not None or argument in ("tags", "title")
    }
    if not isinstance(new_tags, bool):
        raise wrong(model, "new_tags", f"{new_tags!r} is not True or False. Pass one of them.")
    scope = model._meta.label_lower if scope is None else scope
    _check_scope(model, scope, is_owned="owner" in readers, new_tags=new_tags)
    tags = readers["tags"]
    is_joined = isinstance(tags, Path) and len(tags.names) == 1 and getattr(tags.field, "many_to_many", False)
    tag_field = TagField(model, tags.field) if isinstance(tags, Path) and is_joined else None
    queryset = model._default_manager if queryset is None else queryset
    if not isinstance(queryset, models.QuerySet | models.Manager) or queryset.model is not model:
        raise wrong(model, "queryset", f"it is not of this model. Pass one such as {model.__name__}.objects.all().")
    return _host_class(model)(model, given, readers, tag_field, scope, new_tags, queryset)


def _check_model(model: Any) -> None:
    if not (isinstance(model, type) and issubclass(model, models.Model)):
        raise ImproperlyConfigured(f"tagsuggest.register(): the model is {model!r}. Pass the model class itself.")
    if model._meta.abstract:
        raise wrong(model, "model", "it is abstract. Register each of its concrete subclasses.")
    if model._meta.is_composite_pk:
        raise wrong(model, "model", "it has a composite primary key. Use tagsuggest.save_post for its objects.")


def _creation_field(model: type[models.Model]) -> str | None:
    fields = model._meta.fields
    return next((f.name for f in fields if getattr(f, "auto_now_add", False) or f.name == "first_published_at"), None)


def _reader(model: type[models.Model], argument: str, value: Any) -> Reader:
    if argument == "public" and isinstance(value, bool):
        return lambda instance: value
    if callable(value):
        if not _accepts(value, "an object"):
            raise wrong(model, argument, "the function cannot be called with one argument. Make it take the object.")
        return value  # type: ignore[no-any-return]
    if not (isinstance(value, str) and value):
        raise wrong(model, argument, f"{value!r} is neither an attribute's name nor a function. {_FIXES[argument]}")
    path = _path(model, argument, value)
    if path.field is None:
        return path
    if not _suits(argument, path.field):
        raise wrong(model, argument, f"{value!r} is a {type(path.field).__name__}. {_FIXES[argument]}")
    if argument == "owner" and isinstance(path.field, models.ForeignKey) and path.field.target_field.primary_key:
        return replace(path, names=(*path.names[:-1], path.field.attname))  # the key alone, with no query
    return path


def _path(model: type[models.Model], argument: str, dotted: str) -> Path:
    names = tuple(dotted.split("."))
    current: Any = model
    joins: list[str] = []
    for position, name in enumerate(names, 1):
        if not hasattr(current, name):
            fields = [field.name for field in current._meta.get_fields() if hasattr(current, field.name)]
            close = [name.replace("__", ".")] if "__" in name else get_close_matches(name, fields, 1)
            fix = f"Did you mean {close[0]!r}?" if close else f"Its fields are: {', '.join(fields)}."
            raise wrong(model, argument, f"{current.__name__} has no attribute {name!r}. {fix}")
        field = field_named(current, name)
        if position == len(names):
            method = inspect.getattr_static(current, name)
            if inspect.isfunction(method) and not _accepts(method, "self"):
                raise wrong(model, argument, f"the method {name!r} needs arguments. Pass a function that gives them.")
            return Path(names, field, tuple(joins))
        if getattr(field, "many_to_many", False) or getattr(field, "one_to_many", False):
            raise wrong(model, argument, f"{name!r} holds many objects, so a dot cannot follow it. Pass a function.")
        if (current := getattr(field, "related_model", None)) is None:
            break  # what a property gives is known only when it runs
        joins.append(field.name)
    return Path(names, None, tuple(joins))


def _accepts(function: Any, *arguments: Any) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # a builtin, such as str, that shows no signature
        pass
    return True


def _suits(argument: str, field: Any) -> bool:
    field = field.output_field if isinstance(field, models.GeneratedField) else field
    is_many = field.many_to_many or field.one_to_many
    match argument:
        case "tags":
            return bool(is_many or isinstance(field, models.JSONField) or hasattr(field, "base_field"))
        case "owner":
            return not is_many and issubclass(field.related_model or object, get_user_model())
        case "created":
            return isinstance(field, models.DateField)
        case "public":
            return isinstance(field, models.BooleanField)
    return not is_many


def _check_scope(model: type[models.Model], scope: Any, *, is_owned: bool, new_tags: bool) -> None:
    if callable(scope):
        _reader(model, "scope", scope)
        if not new_tags:
            raise wrong(model, "new_tags", "False needs a scope with a fixed name. Leave it out, and use TagSelect.")
        return
    try:
        clean_scope(scope)
    except InvalidInput as error:
        raise wrong(model, "scope", f"{error} Pass a name, or a function that gives one.") from None
    if scope == DEFAULT_SCOPE and not (is_owned and new_tags):
        raise wrong(
            model,
            "scope",
            f"every user shares {scope!r}, so it takes only a model with owner= and new tags. Name another scope.",
        )


def _host_class(model: type[models.Model]) -> type[Host]:
    if not apps.is_installed("wagtail"):
        return Host
    from tagsuggest.hosts.wagtail import host_class

    return host_class(model)
