"""The pages that look at one scope: its status, its topics, and its methods side by side."""

import time
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse

from tagsuggest.admin.base import Admin, sees_private_posts
from tagsuggest.admin.charts import Point, line_chart
from tagsuggest.engine.diversity import DIVERSIFIERS
from tagsuggest.engine.methods import METHODS
from tagsuggest.errors import InvalidInput, NotTrained
from tagsuggest.forms import TagsField
from tagsuggest.models import Post
from tagsuggest.models.base import DEFAULT_SCOPE, database
from tagsuggest.services import related
from tagsuggest.services.access import may_use
from tagsuggest.services.picks import recent_picks
from tagsuggest.services.suggestions import suggest
from tagsuggest.training.schedule import known_scopes
from tagsuggest.training.status import findings, installation


class CompareForm(forms.Form):
    url = forms.CharField(label="URL", required=False)
    title = forms.CharField(required=False)
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    tags = TagsField(label="Tags already chosen", required=False, widget=forms.TextInput)
    user = forms.CharField(label="As the user", required=False, help_text="Empty for yourself.")
    methods = forms.MultipleChoiceField(
        choices=[(name, name) for name in METHODS],
        initial=["default", "CombLM", "wLM+tLDA", "cooccurrence"],
        widget=forms.CheckboxSelectMultiple,
    )
    diversify = forms.ChoiceField(choices=[(name, name) for name in DIVERSIFIERS])

    def clean_user(self) -> Any:
        if not (name := self.cleaned_data["user"]):
            return None
        users: Any = Post._meta.get_field("owner").related_model
        if found := users._default_manager.using(database()).filter(**{users.USERNAME_FIELD: name}).first():
            return found
        raise forms.ValidationError("There is no such user.")


def status(admin: Admin, request: HttpRequest) -> HttpResponse:
    context = _chosen_scope(request)
    days = recent_picks(context["scope"])
    points = [
        Point(day.day.toordinal(), day.picked / day.shown, f"{day.day:%d %b}", f"{day.picked:,} of {day.shown:,}")
        for day in days
    ]
    return admin.page(
        request,
        "status",
        "Status",
        findings=[*installation(), *findings(context["scope"])],
        chart=points and line_chart("Share of shown suggestions picked, by day.", points, ".0%", from_zero=True),
        shown=sum(day.shown for day in days),
        picked=sum(day.picked for day in days),
        **context,
    )


def topics(admin: Admin, request: HttpRequest) -> HttpResponse:
    context = _chosen_scope(request)
    try:
        context["topics"] = related.topics(scope=context["scope"]) if context["allowed"] else []
    except NotTrained as reason:
        context["reason"] = reason
    return admin.page(request, "topics", "Topics", **context)


def compare(admin: Admin, request: HttpRequest) -> HttpResponse:
    context = _chosen_scope(request)
    form = CompareForm(request.GET if "diversify" in request.GET else None)
    if not sees_private_posts(request):
        del form.fields["user"]  # suggestions for someone else come from their private posts
    if context["allowed"] and form.is_valid():
        asked = dict(form.cleaned_data, scope=context["scope"])
        user, methods = asked.pop("user", None) or request.user, asked.pop("methods")
        try:
            context["answers"] = [_answer(user, method, asked) for method in methods]
        except InvalidInput as error:
            form.add_error(error.field if error.field in form.fields else None, str(error))
    return admin.page(request, "compare", "Try it", form=form, **context)


def _answer(user: Any, method: str, asked: dict[str, Any]) -> dict[str, Any]:
    started = time.perf_counter()
    try:
        suggestions = suggest(user, method=method, limit=8, min_score=0, **asked)
    except NotTrained as reason:
        return {"method": method, "reason": reason}
    return {"method": method, "suggestions": suggestions, "milliseconds": (time.perf_counter() - started) * 1000}


def _chosen_scope(request: HttpRequest) -> dict[str, Any]:
    scopes = known_scopes()
    scope = request.GET.get("scope", DEFAULT_SCOPE if DEFAULT_SCOPE in scopes else scopes[0])
    if scope not in (*scopes, DEFAULT_SCOPE):
        raise Http404("There is no such scope.")
    allowed = sees_private_posts(request) or may_use(request.user, scope)
    return {"scope": scope, "scopes": scopes, "allowed": allowed}
