"""What the admin's pages share."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse

from tagsuggest.models.base import database


def may_retrain(request: HttpRequest) -> bool:
    return request.user.has_perm("tagsuggest.retrain")


def sees_private_posts(request: HttpRequest) -> bool:
    return request.user.has_perm("tagsuggest.view_post")


class Admin(admin.ModelAdmin):  # type: ignore[type-arg]
    # Each of these would count the whole table once more.
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ["-pk"]

    class Media:
        css = {"all": ["tagsuggest/admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).using(database())

    def page(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        request.current_app = self.admin_site.name
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return TemplateResponse(request, f"admin/tagsuggest/{template}.html", shared | context)


class ReadOnlyAdmin(Admin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class TrainingAdmin(ReadOnlyAdmin):
    """Runs and versions: one set of pages, for those who may see runs or start them."""

    change_list_template = "admin/tagsuggest/training_list.html"
    sortable_by = ()

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_retrain(request) or request.user.has_perm("tagsuggest.view_run")
