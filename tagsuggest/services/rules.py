"""One user's blocks and aliases. They change what is suggested, never what may be typed."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from tagsuggest import limits
from tagsuggest.engine.keys import tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.models import TagRule
from tagsuggest.models.base import DEFAULT_SCOPE, database
from tagsuggest.services.cleaning import clean_scope, clean_tag


def rules_of(user: Any) -> QuerySet[TagRule]:
    return TagRule.objects.using(database()).filter(owner=user.pk).order_by("-pk")


def block(user: Any, tag: str, scope: str = DEFAULT_SCOPE) -> None:
    """Never suggest the tag to this user."""
    spelling, blocks = required_tag(tag), _blocks(user, scope)
    if tag_id(spelling) in blocks.values():
        return
    if len(blocks) >= limits.BLOCKED_TAGS:
        raise InvalidInput(f"You can block at most {limits.BLOCKED_TAGS:,} tags. Allow some again first.", "tag")
    with transaction.atomic(using=database()):
        TagRule.objects.using(database()).create(scope=scope, owner_id=user.pk, spelling=spelling)


def unblock(user: Any, tag: str, scope: str = DEFAULT_SCOPE) -> None:
    wanted = tag_id(required_tag(tag))
    rules_of(user).filter(pk__in=[pk for pk, blocked in _blocks(user, scope).items() if blocked == wanted]).delete()


def remove(user: Any, rule: TagRule) -> None:
    """Suggest the rule's tag again. A merge that made the rule stays as it is."""
    if not rule.replacement:
        unblock(user, rule.spelling, rule.scope)
        return
    with transaction.atomic(using=database()):
        rules_of(user).filter(pk=rule.pk).delete()
        follow_merges(user)


def follow_merges(user: Any) -> None:
    """Point each alias at the end of its chain: after merging a into b and b into c, a stands for c."""
    ends: dict[int, str] = {}
    for rule in rules_of(user).filter(merge__isnull=False).select_related("merge").order_by("-merge__pk"):
        end = ends.get(tag_id(rule.merge.target), rule.merge.target)
        ends.setdefault(tag_id(rule.spelling), end)
        if rule.replacement != end:
            rule.replacement = end
            rule.save(using=database(), update_fields=["replacement"])


def required_tag(value: Any, field: str = "tag") -> str:
    if not isinstance(value, str):
        raise InvalidInput(f"{field} is required, as a string.", field)
    spelling = clean_tag(value, field)
    if not spelling:
        raise InvalidInput("A tag cannot be empty.", field)
    return spelling


def _blocks(user: Any, scope: str) -> dict[int, int]:
    """Each rule's tag id. Spellings are compared here, because the database would go by its collation."""
    blocks = rules_of(user).filter(scope=clean_scope(scope), replacement="")
    return {pk: tag_id(spelling) for pk, spelling in blocks.values_list("pk", "spelling")}
