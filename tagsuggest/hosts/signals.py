"""Hearing of changes to a host's objects, and mirroring them once their transaction commits."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from django.db import connections, router, transaction
from django.db.models import Model, QuerySet
from django.db.models.signals import m2m_changed, post_delete, post_save, pre_delete
from django.dispatch import Signal
from django.utils import timezone

from tagsuggest.errors import InvalidInput
from tagsuggest.hosts import registry
from tagsuggest.hosts.host import Host
from tagsuggest.hosts.mirror import log_failures, mirror
from tagsuggest.hosts.tag_fields import TagField, variants
from tagsuggest.models.base import chunked

logger = logging.getLogger("tagsuggest")

# Renaming a tag updates this many of its objects in the request. The next sync does the rest.
OBJECTS_PER_TAG = 2000


class _Pending:
    """One connection's objects to read again. Those left by a rollback cost a look, and do no harm."""

    def __init__(self) -> None:
        self.pks: dict[Host, set[Any]] = defaultdict(set)
        self.adding_to: tuple[Host, Any] | None = None


_pending: WeakKeyDictionary[Any, _Pending] = WeakKeyDictionary()


def refresh(objects: QuerySet[Any]) -> None:
    """Mirror these objects when the transaction commits. Call it after a change that sends them no signal."""
    hosts = [host for host in registry.hosts.values() if objects.model in variants(host.model)]
    if not hosts:
        raise InvalidInput(f"{objects.model.__name__} is not registered. Call tagsuggest.register first.", "objects")
    using = router.db_for_write(objects.model)
    pks = list(objects.using(using).values_list("pk", flat=True))
    for host in hosts:
        _note(host, pks, using)


def connect(host: Host) -> None:
    def listen(signals: list[Signal], senders: Iterable[Any], receiver: Callable[..., None], *context: Any) -> None:
        for sender in senders:
            for signal in signals:
                signal.connect(partial(receiver, host, *context), sender=sender, weak=False)

    # A parent's save can change the object too, as when Wagtail unpublishes a plain Page.
    listen([post_save], host.model._meta.get_parent_list(), _object_changed)
    listen([post_save, post_delete], variants(host.model), _object_changed)
    if field := host.tag_field:
        listen([m2m_changed], [field.through], _tags_changed, field)
        listen([post_save, pre_delete], variants(field.tag_model), _tag_changed, field)
        if not field.through._meta.auto_created:
            listen([post_save, post_delete], [field.through], _link_changed, field)
    if hasattr(host, "section"):
        from wagtail.models import PageViewRestriction
        from wagtail.signals import post_page_move

        listen([post_save, post_delete], [PageViewRestriction], _section_changed, "page_id")
        listen([post_page_move], [None], _section_changed, "pk")


def _object_changed(host: Host, *, instance: Model, using: str, **kwargs: Any) -> None:
    _note(host, [instance.pk], using)


def _tags_changed(
    host: Host, field: TagField, *, instance: Model, action: str, pk_set: Any, using: str, **kwargs: Any
) -> None:
    if isinstance(instance, host.model._meta.concrete_model or host.model):
        # taggit saves its links one by one. Outside a transaction, each would be mirrored.
        _pending_on(using).adding_to = (host, str(instance.pk)) if action == "pre_add" else None
        if action == "post_clear" or (action.startswith("post_") and pk_set):
            _note(host, [instance.pk], using)
    elif isinstance(instance, field.tag_model):
        if action == "pre_clear":
            _note(host, field.objects_with(instance), using)
        elif action.startswith("post_") and pk_set:
            _note(host, pk_set, using)


def _link_changed(host: Host, field: TagField, *, instance: Model, using: str, **kwargs: Any) -> None:
    pk = field.object_of(instance)
    if pk is not None and not (kwargs.get("created") and _pending_on(using).adding_to == (host, str(pk))):
        _note(host, [pk], using)


def _tag_changed(host: Host, field: TagField, *, instance: Model, using: str, **kwargs: Any) -> None:
    if not kwargs.get("created"):
        _note(host, field.objects_with(instance)[:OBJECTS_PER_TAG], using)


def _section_changed(host: Any, page_id: str, *, instance: Model, **kwargs: Any) -> None:
    _note(host, host.section(getattr(instance, page_id)), router.db_for_write(host.model))


def _pending_on(using: str) -> _Pending:
    return _pending.setdefault(connections[using], _Pending())


def _note(host: Host, pks: Iterable[Any], using: str) -> None:
    pending = _pending_on(using)
    if not (connections[using].in_atomic_block or connections[using].get_autocommit()):
        return  # Django has no hook for a commit made by hand, so the next sync takes these
    pending.pks[host].update(str(host.model._meta.pk.to_python(pk)) for pk in pks)
    # Each time, since a savepoint's rollback drops callbacks. The first to run takes all the work.
    transaction.on_commit(partial(_mirror_pending, pending), using=using)


def _mirror_pending(pending: _Pending) -> None:
    while pending.pks:
        host, pks = pending.pks.popitem()
        try:
            for chunk in chunked(pks):
                log_failures(host, mirror(host, chunk, timezone.now()).failed)
        except Exception:
            logger.exception("Cannot mirror a change to %s. `manage.py tagsuggest_sync` will catch up.", host.label)
