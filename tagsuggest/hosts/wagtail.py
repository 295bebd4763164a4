"""Wagtail's drafts, revisions, private sections and page permissions. Imported only where Wagtail is installed."""

from typing import Any

from django.db import router
from django.db.models import Model, Q, QuerySet
from wagtail.models import DraftStateMixin, PageViewRestriction, RevisionMixin

from tagsuggest.errors import InvalidInput
from tagsuggest.hosts.host import Host
from tagsuggest.models.base import chunked

Page: Any = PageViewRestriction._meta.get_field("page").related_model


def host_class(model: type[Model]) -> type[Host]:
    return PageHost if issubclass(model, Page) else RevisedHost if issubclass(model, RevisionMixin) else Host


class RevisedHost(Host):
    """A page or snippet with revisions. Once it is live, its own row holds what is published."""

    def withheld(self, instances: list[Any]) -> set[Any]:
        return {instance.pk for instance in instances if isinstance(instance, DraftStateMixin) and not instance.live}

    def may_change(self, user: Any, instance: Any, owner: Any) -> bool:
        if isinstance(instance, DraftStateMixin):
            return self.has_permission(user, "change") and self.has_permission(user, "publish")
        return super().may_change(user, instance, owner)

    def commit_tags(self, instance: Any) -> None:
        # The editor opens the latest revision, and would undo a change made to the row alone.
        if getattr(instance, "locked", False):
            raise InvalidInput(f"“{instance}” is locked. Unlock it in Wagtail first.", "post")
        if not isinstance(instance, DraftStateMixin):
            instance.save()
            instance.save_revision(log_action=True)
        elif instance.live and not instance.has_unpublished_changes:
            instance.save_revision(log_action=True).publish()
        else:
            raise InvalidInput(f"“{instance}” has an unpublished draft. Tag it in Wagtail's editor.", "post")


class PageHost(RevisedHost):
    def objects(self) -> QuerySet[Any]:
        # An alias would vote a second time for its source's tags.
        return super().objects().filter(alias_of=None)

    def withheld(self, instances: list[Any]) -> set[Any]:
        sections = _paths_with_aliases(view_restrictions__isnull=False)
        return super().withheld(instances) | {page.pk for page in instances if page.path.startswith(sections)}

    def may_use(self, user: Any) -> bool:
        from wagtail.permission_policies.pages import PagePermissionPolicy

        return self.is_owned or PagePermissionPolicy().user_has_any_permission(user, ["add", "change"])

    def may_change(self, user: Any, instance: Any, owner: Any) -> bool:
        permissions = instance.permissions_for_user(user)
        return bool(permissions.can_edit() and permissions.can_publish())

    def for_editing(self, instance: Any) -> Any:
        return instance.specific  # Wagtail saves only a page's own class

    def section(self, page_id: int) -> list[Any]:
        """The primary keys of this model's objects at or under a page, or under one of its aliases."""
        paths = _paths_with_aliases(pk=page_id)
        under = Q(pk__in=[]) | Q(*[("path__startswith", path) for path in paths], _connector=Q.OR)
        return list(self.objects().filter(under).values_list("pk", flat=True))


def _paths_with_aliases(**filters: Any) -> tuple[str, ...]:
    """An alias takes on its source's restrictions, and can be the source of another."""
    pages = Page._base_manager.using(router.db_for_write(Page)).values_list("pk", "path")
    paths: dict[int, str] = {}
    found = dict(pages.filter(**filters))
    while found:
        paths |= found
        aliases = (row for ids in chunked(found) for row in pages.filter(alias_of__in=ids))
        found = {pk: path for pk, path in aliases if pk not in paths}
    return tuple(paths.values())
