"""Forms of each kind, and an API whose answers a test controls: it suggests the title's parts, split at ";"."""

import json
import threading

from django import forms
from django.http import HttpResponse, JsonResponse
from django.template import RequestContext, Template
from django.urls import include, path
from taggit.forms import TagField

from tagsuggest.forms import TagsField
from tagsuggest.widgets import TaggitInput, TagInput, TagSelect

VOCABULARY = ["night trains", "trains", "tea"]
calls = []
release_slow_answer = threading.Event()


class Article(forms.Form):
    title = forms.CharField(required=False)
    description = forms.CharField(required=False, widget=forms.Textarea)


FIELDS = {
    "taggit": lambda: TagField(required=False, widget=TaggitInput("blog")),
    "required": lambda: TagField(widget=TaggitInput("blog")),
    "untrained": lambda: TagField(widget=TaggitInput("blog", method="wLDA")),
    "quoted": lambda: TagsField(required=False),
    "commas": lambda: forms.CharField(required=False, widget=TagInput("blog")),
    "spaces": lambda: forms.CharField(required=False, widget=TagInput("blog", separator=" ")),
    "select": lambda: forms.MultipleChoiceField(
        required=False,
        choices=[("1", "Tea"), ("2", "night trains"), ("3", "unused"), ("4", "Tea")],
        widget=TagSelect("blog"),
    ),
}
PAGE = """<!doctype html><html lang="en"><head><title>Host</title></head><body><main><h1>Host</h1>
<form method="post">{% csrf_token %}{% for form in forms %}{{ form.as_p }}{% endfor %}<button>Save</button></form>
</main></body></html>"""


def form_page(request, kind):
    form_class = type("Form", (Article,), {"tags": FIELDS[kind]()})
    if request.method == "POST":
        form = form_class(request.POST)
        return JsonResponse({"saved": form.cleaned_data["tags"] if form.is_valid() else None})
    shown = [form_class(initial=request.GET.dict(), prefix=prefix) for prefix in request.GET.getlist("prefix", [None])]
    return HttpResponse(Template(PAGE).render(RequestContext(request, {"forms": shown})))


def api(request, name):
    body = json.loads(request.body)
    calls.append((request.method, name, body))
    title = body.get("title", "")
    if title == "slow":
        release_slow_answer.wait(20)
    if title == "broken":
        return HttpResponse("<h1>Bad gateway</h1>", status=502)
    if body.get("method") == "wLDA":
        return JsonResponse({"detail": "Not trained."}, status=409)
    verdicts = {sent["tag"]: method for method, endpoint, sent in calls if endpoint == "block"}
    tags = [tag for tag in VOCABULARY if body["typed"] in tag] if name == "complete" else title.split(";")
    tags = [tag for tag in tags if tag and tag not in body.get("tags", []) and verdicts.get(tag) != "POST"]
    found = [{"tag": tag, "score": 0.5, "reason": f"Because of {tag}", "is_new": tag == "fresh"} for tag in tags]
    return JsonResponse({"suggestions": found})


endpoints = [path(f"{name}/", api, {"name": name}, name=name) for name in ("suggest", "complete", "picks", "block")]
urlpatterns = [path("api/", include((endpoints, "tagsuggest-api"))), path("<kind>/", form_page)]
