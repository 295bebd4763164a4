"""Reading one argument of `register` off an object."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import FieldDoesNotExist, ObjectDoesNotExist
from django.db.models import Manager, Model


@dataclass(frozen=True)
class Path:
    """An attribute's name. Dots follow relations, and a method is called."""

    names: tuple[str, ...]
    field: Any  # the model field at the end, if it is one
    joins: tuple[str, ...]  # the relations on the way

    @property
    def is_relation(self) -> bool:
        return self.field is not None and self.field.is_relation

    def __call__(self, value: Any) -> Any:
        for name in self.names:
            try:
                value = getattr(value, name)
            except ObjectDoesNotExist:
                return None
            if value is None:
                return None
        if hasattr(self.field, "get_searchable_content"):  # Wagtail's rich text and StreamField
            return "\n".join(map(str, self.field.get_searchable_content(value)))
        return value() if self.field is None and callable(value) and not isinstance(value, Manager) else value


Reader = Callable[[Any], Any]


def field_named(model: type[Model], name: str) -> Any:
    """The field or reverse relation behind an attribute, or None."""
    try:
        field: Any = model._meta.get_field(name)
    except FieldDoesNotExist:
        return next((other for other in model._meta.related_objects if other.get_accessor_name() == name), None)
    return field if hasattr(model, name) else None


def as_text(value: Any, length: int) -> str:
    """Only the opening, which is all that is analysed. The host keeps the rest."""
    text = "" if value is None else str(value).strip()
    if text.startswith("<") and text.endswith(">") and "</" in text:  # from a rich-text editor
        from selectolax.lexbor import LexborHTMLParser

        text = " ".join(LexborHTMLParser(text).text(separator=" ").split())
    return text[:length]


def as_names(value: Any) -> list[str]:
    if isinstance(value, str):
        raise TypeError(f"tags gave the string {value[:40]!r}. Split it into a list.")
    return [name_of(tag) for tag in (value.all() if isinstance(value, Manager) else value or ())]


def name_of(tag: Any) -> str:
    return str(getattr(tag, "name", tag) or "")


def as_owner(value: Any) -> Any:
    """A user's primary key, from a user or a key."""
    users = get_user_model()
    if isinstance(value, Model) and not isinstance(value, users):
        raise TypeError(f"owner gave a {value._meta.label}. It must give a user, or None.")
    return None if value is None else users._meta.pk.to_python(getattr(value, "pk", value))


def as_time(value: Any) -> Any:
    return datetime.combine(value, time()) if isinstance(value, date) and not isinstance(value, datetime) else value


def as_switch(value: Any) -> bool:
    # Any text, "draft" too, would count as true.
    if isinstance(value, str) and value:
        raise TypeError(f"public gave the string {value[:40]!r}. It must give True or False.")
    return bool(value)
