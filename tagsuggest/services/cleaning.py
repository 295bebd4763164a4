"""Checks on what callers pass in."""

import re
from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.functional import Promise

from tagsuggest import limits
from tagsuggest.engine.keys import tag_id, tag_key
from tagsuggest.errors import InvalidInput
from tagsuggest.models.base import canonical_owner

# PostgreSQL stores neither NUL nor half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def clean_text(value: Any, field: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        if isinstance(value, Promise):
            return clean_text(str(value), field)
        raise InvalidInput(f"{field} must be a string, not {type(value).__name__}.", field)
    return value if value.isprintable() else _UNSTORABLE.sub("\ufffd", value)


def clean_url(value: Any) -> str:
    if isinstance(value, str) and len(value) > limits.URL_LENGTH:
        raise InvalidInput(f"The URL has {len(value):,} characters. The limit is {limits.URL_LENGTH:,}.", "url")
    return clean_text(value, "url")


def clean_tag(value: Any, field: str = "tags") -> str:
    """A tag's spelling with its spaces tidied. Empty if nothing visible is left."""
    spelling = " ".join(clean_text(value, field).split())
    if len(spelling) > limits.TAG_LENGTH:
        raise InvalidInput(
            f"The tag {spelling[:30]!r}… has {len(spelling):,} characters. The limit is {limits.TAG_LENGTH}.", field
        )
    return spelling if spelling.isascii() or tag_key(spelling) else ""


def clean_tags(values: Any) -> list[str]:
    """Each tag once, in its first spelling and in the order given."""
    return list(tags_by_id(values).values())


def tags_by_id(values: Any) -> dict[int, str]:
    if isinstance(values, (str, bytes)) or not hasattr(values, "__iter__"):
        raise InvalidInput(f'tags must be a list of strings, such as ["tea"], not {type(values).__name__}.', "tags")
    spellings: dict[int, str] = {}
    for spelling in filter(None, map(clean_tag, values)):
        spellings.setdefault(tag_id(spelling), spelling)
        if len(spellings) > limits.TAGS_PER_POST:
            raise InvalidInput(f"A post can have at most {limits.TAGS_PER_POST} tags.", "tags")
    return spellings


def clean_scope(value: Any) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= limits.SCOPE_LENGTH and value.isprintable()):
        raise InvalidInput(f"A scope is a name of 1 to {limits.SCOPE_LENGTH} printable characters.", "scope")
    if value != value.strip():
        raise InvalidInput(f"The scope {value!r} starts or ends with a space. Remove it.", "scope")
    return value


def clean_limit(value: Any) -> int:
    if not isinstance(value, int) or not 0 <= value <= limits.SUGGESTIONS:
        raise InvalidInput(f"limit must be a whole number from 0 to {limits.SUGGESTIONS}, not {value!r}.", "limit")
    return value


def clean_time(value: Any, field: str) -> datetime:
    """Aware or naive, as the site stores times. A naive time is in the site's time zone."""
    if not isinstance(value, datetime):
        raise InvalidInput(f"{field} must be a datetime, not {type(value).__name__}.", field)
    if not 1000 < value.year < 9999:
        raise InvalidInput(f"{field} is in the year {value.year}. Give a year from 1001 to 9998.", field)
    if timezone.is_aware(value) == settings.USE_TZ:
        return value
    convert = timezone.make_aware if settings.USE_TZ else timezone.make_naive
    return convert(value, timezone.get_default_timezone())


def user_pk(user: Any) -> Any:
    """None for no user, or an anonymous one."""
    if user is not None and not hasattr(user, "pk"):
        raise InvalidInput(f"user must be a user object, not {type(user).__name__}.", "user")
    return None if user is None else canonical_owner(user.pk)
