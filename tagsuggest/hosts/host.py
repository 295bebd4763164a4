"""One registered model: how its objects read as posts, and who may use them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.auth import get_permission_codename
from django.db import DatabaseError, router
from django.db.models import Manager, Model, QuerySet

from tagsuggest import limits
from tagsuggest.hosts.attributes import Path, Reader, as_names, as_owner, as_switch, as_text, as_time
from tagsuggest.hosts.tag_fields import TagField, variants


class Facts(NamedTuple):
    """What an object says, in the order of `Draft`'s arguments."""

    owner: Any
    url: str
    title: str
    description: str
    tags: list[str]
    public: bool
    created: datetime | None
    scope: str


@dataclass(eq=False)
class Host:
    model: type[Model]
    given: Mapping[str, Any]  # the field arguments, as `register` got them
    readers: Mapping[str, Reader]
    tag_field: TagField | None  # None where a function or property gives the tags
    scope: str | Callable[[Any], str]
    new_tags: bool
    queryset: QuerySet[Any] | Manager[Any]

    @property
    def label(self) -> str:
        return self.model._meta.label_lower

    @property
    def name(self) -> str:
        """What its posts' `object_id` has before the colon. A model can have two tag fields."""
        tags = self.given["tags"]
        return f"{self.label}.{tags}" if isinstance(tags, str) else self.label

    @property
    def is_owned(self) -> bool:
        return "owner" in self.readers

    def object_id(self, pk: Any) -> str:
        return f"{self.name}:{pk}"

    def objects(self) -> QuerySet[Any]:
        # Never from a replica, which may not have the change yet.
        return self.queryset.using(router.db_for_write(self.model)).order_by()

    def read(self, pks: Collection[Any]) -> dict[str, Facts | Exception]:
        """Those objects that exist, by primary key as text. One that the host's own code fails on gives the error."""
        instances = list(self._with_relations(self.objects().filter(pk__in=pks)))
        if not instances:
            return {}
        names = self.tag_field.names(pks) if self.tag_field else None
        withheld = self.withheld(instances)
        found: dict[str, Facts | Exception] = {}
        for instance in instances:
            pk = str(instance.pk)
            try:
                tags = as_names(self.readers["tags"](instance)) if names is None else names[pk]
                found[pk] = self._facts(instance, tags, instance.pk in withheld)
            except DatabaseError:
                raise
            except Exception as error:
                found[pk] = error
        return found

    def _with_relations(self, objects: QuerySet[Any]) -> QuerySet[Any]:
        for argument, reader in self.readers.items():
            if isinstance(reader, Path) and reader.joins:
                objects = objects.select_related("__".join(reader.joins))
            if isinstance(reader, Path) and argument == "tags" and not self.tag_field and reader.is_relation:
                objects = objects.prefetch_related("__".join(reader.names))
        return objects

    def _facts(self, instance: Model, tags: list[str], is_withheld: bool) -> Facts:
        values = {name: read(instance) for name, read in self.readers.items() if name != "tags"}
        url = str(values.get("url") or "")
        return Facts(
            as_owner(values.get("owner")),
            url if len(url) <= limits.URL_LENGTH else "",
            as_text(values["title"], limits.ANALYSED_TITLE_LENGTH),
            as_text(values.get("description"), limits.ANALYSED_DESCRIPTION_LENGTH),
            [tag for tag in tags if len(tag) <= limits.TAG_LENGTH][: limits.TAGS_PER_POST],
            as_switch(values.get("public", not self.is_owned)) and not is_withheld,
            as_time(values.get("created")),
            self.scope if isinstance(self.scope, str) else self.scope(instance),
        )

    def withheld(self, instances: list[Any]) -> set[Any]:
        """The primary keys of those that are not public, whatever `public` says."""
        return set()

    def may_use(self, user: Any) -> bool:
        return self.is_owned or self.has_permission(user, "add") or self.has_permission(user, "change")

    def may_change(self, user: Any, instance: Any, owner: Any) -> bool:
        return (owner is not None and owner == user.pk) or self.has_permission(user, "change")

    def has_permission(self, user: Any, action: str) -> bool:
        meta = self.model._meta
        return hasattr(user, "has_perm") and user.has_perm(f"{meta.app_label}.{get_permission_codename(action, meta)}")

    def for_editing(self, instance: Any) -> Any:
        """taggit files an object's tags under its most specific class."""
        if self.tag_field and self.tag_field.is_generic:
            children = [other for other in variants(self.model) if self.model in other._meta.get_parent_list()]
            for model in sorted(children, key=lambda model: -len(model.__mro__)):
                rows = model._base_manager.using(router.db_for_write(model))
                if not model._meta.proxy and (specific := rows.filter(pk=instance.pk).first()):
                    return specific
        return instance

    def commit_tags(self, instance: Any) -> None:
        """Finish a change made through the tag field's manager. django-modelcluster's wait for a save."""
        if self.tag_field and getattr(self.tag_field.field, "_need_commit_after_assignment", False):
            instance.save()
