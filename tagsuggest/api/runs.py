"""Training runs, for those who may see or start them in the admin."""

from typing import Any

from rest_framework import serializers, status
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from tagsuggest.api.base import Endpoint
from tagsuggest.api.serializing import paged
from tagsuggest.models import Run
from tagsuggest.models.base import database


class MayManageRuns(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        enough = ["retrain", "view_run"] if request.method in SAFE_METHODS else ["retrain"]
        user: Any = request.user
        return getattr(user, "is_staff", False) and any(user.has_perm(f"tagsuggest.{name}") for name in enough)


class RunOutput(serializers.Serializer[Run]):
    def to_representation(self, run: Run) -> dict[str, Any]:
        shared = ("state", "progress", "started", "finished", "error")
        return {
            **{name: getattr(run, name) for name in ("id", "scope", "reason", "index_only", "requested", *shared)},
            "stages": [{name: getattr(stage, name) for name in ("name", *shared)} for stage in run.stages.all()],
        }


class _Runs(Endpoint):
    permission_classes = [MayManageRuns]
    runs = Run.objects.prefetch_related("stages").order_by("-pk")


class Runs(_Runs):
    def get(self, request: Request) -> Response:
        return paged(self, self.runs.using(database()).filter(scope=self.scope), RunOutput)

    def post(self, request: Request) -> Response:
        from tagsuggest.training.background import ask_for_run

        run = ask_for_run(self.scope, "Asked for through the API")
        return Response(RunOutput(run).data, status.HTTP_202_ACCEPTED)


class OneRun(_Runs):
    def get(self, request: Request, pk: int) -> Response:
        run = get_object_or_404(self.runs.using(database()), pk=pk)
        self.permitted(run.scope)
        return Response(RunOutput(run).data)
