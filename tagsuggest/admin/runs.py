"""The run history, a run's live progress, and the routes to the pages beside them."""

from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path, reverse
from django.utils.module_loading import import_string
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from tagsuggest.admin.base import TrainingAdmin, may_retrain
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Run
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.training.background import ask_for_run
from tagsuggest.training.runs import why_abandoned, why_not_started
from tagsuggest.training.stages import BY_PERPLEXITY


class RunAdmin(TrainingAdmin):
    list_display = ["__str__", "outcome", "reason", "requested", "took"]
    list_filter = ["state", "scope"]

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        reports = [
            path(f"{name}/", guarded(require_safe(partial(self.report, name))), name=f"tagsuggest_{name}")
            for name in ("status", "topics", "compare")
        ]
        retrain = path("retrain/", guarded(require_POST(self.retrain)), name="tagsuggest_retrain")
        return [*reports, retrain, *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return super().get_queryset(request).prefetch_related("stages")

    def report(self, name: str, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        response: HttpResponse = import_string(f"tagsuggest.admin.reports.{name}")(self, request)
        return response

    def retrain(self, request: HttpRequest) -> HttpResponse:
        if not may_retrain(request):
            raise PermissionDenied
        options = {"topics": BY_PERPLEXITY} if request.POST.get("choose_topics") else None
        try:
            run = ask_for_run(request.POST.get("scope", DEFAULT_SCOPE), "Asked for in the admin", options=options)
        except InvalidInput as error:
            self.message_user(request, str(error), messages.ERROR)
            return HttpResponseRedirect(reverse("admin:tagsuggest_status", current_app=self.admin_site.name))
        return HttpResponseRedirect(reverse("admin:tagsuggest_run_change", None, [run.pk], None, self.admin_site.name))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Runs", **(extra_context or {})})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        run = self.get_object(request, object_id)
        if run is None:
            raise Http404("There is no such run. Only the latest are kept.")
        trouble = run.error or why_abandoned(run) or why_not_started(run)
        template = "_progress" if "progress" in request.GET else "run"
        return self.page(request, template, str(run), run=run, scope=run.scope, trouble=trouble)

    @admin.display(description="state")
    def outcome(self, run: Run) -> str:
        if cause := run.error or why_abandoned(run):
            return f"Failed: {Truncator(cause).chars(80)}"
        return f"Running, {run.progress:.0%}" if run.started and run.is_open else run.get_state_display()

    def took(self, run: Run) -> str:
        return "" if run.duration is None else f"{run.duration.total_seconds():,.1f} s"
