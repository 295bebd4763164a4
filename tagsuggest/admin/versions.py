"""The version that serves, the old ones that are kept, and restoring one."""

from datetime import UTC, datetime
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path, reverse
from django.utils.timezone import get_current_timezone
from django.views.decorators.http import require_POST

from tagsuggest.admin.base import TrainingAdmin, may_retrain
from tagsuggest.admin.charts import Point, line_chart
from tagsuggest.errors import TagsuggestError
from tagsuggest.models import Part, Snapshot
from tagsuggest.models.base import database
from tagsuggest.training.stages import CENSUS, TOPIC_COUNT


class VersionAdmin(TrainingAdmin):
    list_display = ["__str__", "serving", "trained", "public_posts"]
    list_filter = ["scope"]
    ordering = ["scope", "-number"]

    def get_urls(self) -> list[URLPattern]:
        restore = self.admin_site.admin_view(require_POST(self.restore))
        return [path("<object_id>/restore/", restore, name="tagsuggest_restore"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Snapshot]:
        newer = Snapshot.objects.filter(scope=OuterRef("scope"), number__gt=OuterRef("number"))
        versions: QuerySet[Snapshot] = super().get_queryset(request).annotate(is_serving=~Exists(newer))
        return versions

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Versions", **(extra_context or {})})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        version = self._version(request, object_id)
        stages = version.info.get("stages", {})
        sizes = dict(Part.objects.using(database()).filter(pk__in=version.parts.values()).values_list("pk", "size"))
        size_of = {name.partition("-")[0]: sizes.get(checksum) for name, checksum in version.parts.items()}
        rows = [(name, size_of.get(name), _details(name, stages.get(name))) for name in {**stages, **size_of}]
        curve = stages.get(TOPIC_COUNT, {}).get("info", {}).get("curve", [])
        points = [Point(topics, value, f"{topics} topics", f"{topics} topics: {value:,.1f}") for topics, value in curve]
        return self.page(
            request,
            "version",
            str(version),
            version=version,
            scope=version.scope,
            trained=self.trained(version),
            rows=[row for row in rows if row[1] or row[2]],
            chart=points and line_chart("Held-out perplexity by topic count. Lower is better.", points, ",.0f"),
        )

    def restore(self, request: HttpRequest, object_id: str) -> HttpResponse:
        from tagsuggest.training.publishing import restore

        if not may_retrain(request):
            raise PermissionDenied
        version = self._version(request, object_id)
        try:
            self.message_user(request, f"{version} serves again, as version {restore(version).number}.")
        except TagsuggestError as error:
            self.message_user(request, f"Nothing was restored. {error}", messages.ERROR)
        return HttpResponseRedirect(reverse("admin:tagsuggest_snapshot_changelist", current_app=self.admin_site.name))

    @admin.display(boolean=True)
    def serving(self, version: Any) -> bool:
        return bool(version.is_serving)

    def trained(self, version: Snapshot) -> datetime | None:
        when = version.info.get("trained")
        return datetime.fromtimestamp(when, UTC).astimezone(get_current_timezone()) if when else None

    def public_posts(self, version: Snapshot) -> str | None:
        census = version.info.get("stages", {}).get(CENSUS)
        return f"{census['info']['posts']:,}" if census else None

    def _version(self, request: HttpRequest, object_id: str) -> Snapshot:
        version: Snapshot | None = self.get_object(request, object_id)
        if version is None:
            raise Http404("That version is no longer stored.")
        return version


def _details(name: str, stage: dict[str, Any] | None) -> list[str]:
    """The stage's note, and each single value that it recorded, such as the ranker's scores."""
    if stage is None:
        return []
    values = {} if name in (CENSUS, TOPIC_COUNT) else stage["info"]
    shown = {key: round(value, 4) if isinstance(value, float) else value for key, value in values.items()}
    single = [f"{key}: {value}" for key, value in shown.items() if not isinstance(value, list | dict)]
    return [stage["note"], *single] if stage["note"] else single
