"""A tag field with a join table: django-taggit's, Wagtail's or a plain many-to-many."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, router, transaction
from django.db.models import ForeignKey, ManyToManyRel, Model, QuerySet

from tagsuggest.engine.keys import tag_key
from tagsuggest.errors import InvalidInput
from tagsuggest.hosts.attributes import field_named, name_of


class TagField:
    """Reads the join table itself: a prefetch would build a queryset for every object."""

    def __init__(self, model: type[Model], field: Any) -> None:
        self.model, self.field, self.tag_model = model, field, field.related_model
        self.is_generic = getattr(field, "use_gfk", False)
        if isinstance(field, ManyToManyRel):
            forward: Any = field.field
            self.name, self.through = field.get_accessor_name() or "", forward.remote_field.through
            ends = forward.m2m_reverse_field_name(), forward.m2m_field_name()
        else:
            self.name, self.through = field.name, field.remote_field.through
            taggit_end = "object_id" if self.is_generic else "content_object"
            ends = (
                (taggit_end, "tag")
                if hasattr(field, "use_gfk")
                else (field.m2m_field_name(), field.m2m_reverse_field_name())
            )
        self.object_column, self.tag_column = (self.through._meta.get_field(end).attname for end in ends)

    def names(self, pks: Collection[Any]) -> dict[str, list[str]]:
        """Each object's tags in the order they were added, by its primary key as text."""
        links = self._links().filter(**{f"{self.object_column}__in": pks}).order_by()
        # Asked to sort them, SQLite would read all of taggit's links for each chunk of objects.
        rows = sorted(links.values_list("pk", self.object_column, self.tag_column))
        names = {tag.pk: name_of(tag) for tag in self._tags().filter(pk__in=links.values(self.tag_column))}
        found = defaultdict(list)
        for _, pk, tag in rows:
            if tag in names:
                found[str(pk)].append(names[tag])
        return found

    def objects_with(self, tag: Model) -> QuerySet[Any]:
        """The primary keys of the objects that have this tag."""
        return self._links().filter(**{self.tag_column: tag.pk}).values_list(self.object_column, flat=True)

    def object_of(self, link: Any) -> Any:
        """The primary key of a join row's object, or None if that is of another model."""
        is_ours = not self.is_generic or link.content_type_id in self._content_types()
        return getattr(link, self.object_column) if is_ours else None

    def change(self, instance: Model, owner: Any, add: list[str], remove: list[str], *, new_tags: bool) -> None:
        """Through the field's own manager, so that the host's signals are sent."""
        manager = getattr(instance, self.name)
        present = list(manager.all())
        unwanted = {tag_key(name) for name in remove} - {tag_key(name) for name in add}
        kept = [tag for tag in present if tag_key(name_of(tag)) not in unwanted]
        held = {tag_key(name_of(tag)) for tag in kept}
        added = [self._tag_named(name, owner, new_tags) for name in add if tag_key(name) not in held]
        manager.set([*kept, *added])
        if self.is_generic and unwanted:
            # One added through a parent class is filed under that class, out of this manager's sight.
            for link in self._links().filter(object_id=instance.pk).select_related("tag"):
                if tag_key(name_of(link.tag)) in unwanted:
                    link.delete()

    def _tag_named(self, name: str, owner: Any, new_tags: bool) -> Model:
        name_field, user_field = field_named(self.tag_model, "name"), self._user_field()
        tags = self._tags()
        if user_field and owner is not None and not getattr(name_field, "unique", False):  # rows per user
            tags = tags.filter(**{user_field: owner})
        candidates = tags.filter(name__iexact=name) if name_field and name.isascii() else tags.iterator(2000)
        if matches := [tag for tag in candidates if tag_key(name_of(tag)) == tag_key(name)]:
            best: Model = max(matches, key=lambda tag: name_of(tag) == name)
            return best
        if not (new_tags and name_field and getattr(self.tag_model, "free_tagging", True)):
            raise InvalidInput(f"There is no {self.tag_model._meta.verbose_name} {name!r}. Create it first.", "tags")
        tag: Model = self.tag_model(name=name, **({user_field: owner} if user_field else {}))
        try:
            with transaction.atomic(using=router.db_for_write(self.tag_model)):
                name_field.clean(name, tag)
                tag.save()
        except (IntegrityError, ValidationError) as error:
            reason = " ".join(getattr(error, "messages", [f"{error}."]))
            raise InvalidInput(f"The tag {name!r} cannot be created. {reason}", "tags") from None
        return tag

    def _user_field(self) -> str | None:
        users = apps.get_model(settings.AUTH_USER_MODEL)
        fields = self.tag_model._meta.fields
        return next((f.attname for f in fields if isinstance(f, ForeignKey) and f.related_model is users), None)

    def _tags(self) -> QuerySet[Any]:
        tags: QuerySet[Any] = self.tag_model._default_manager.using(router.db_for_write(self.tag_model))
        return tags.order_by()

    def _links(self) -> QuerySet[Any]:
        links: QuerySet[Any] = self.through._default_manager.using(router.db_for_write(self.through))
        return links.filter(content_type__in=self._content_types()) if self.is_generic else links

    def _content_types(self) -> set[int]:
        # taggit files an object under its most specific class.
        content_types: Any = apps.get_model("contenttypes", "ContentType")
        return {found.pk for found in content_types.objects.get_for_models(*variants(self.model)).values()}


def variants(model: type[Model]) -> list[type[Model]]:
    """The model with its proxies and subclasses, each of which sends signals under its own name."""
    return [other for other in apps.get_models() if issubclass(other, model._meta.concrete_model or model)] or [model]
