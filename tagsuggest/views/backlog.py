"""The untagged bookmarks: an overview, and applying tags in batches."""

import time
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from tagsuggest.errors import InvalidInput
from tagsuggest.models import Batch
from tagsuggest.services.backlog import batches, review
from tagsuggest.services.backlog.proposing import LOWEST_THRESHOLD, THRESHOLD, propose, unconfirmed, untagged
from tagsuggest.services.bookmarks import bookmarks_of
from tagsuggest.views.base import bookmark_page, page_of, tell

PREVIEW_SAMPLE = 300
SECONDS_PER_REQUEST = 1.0
USUAL_PERCENT = round(THRESHOLD * 100)


class ThresholdForm(forms.Form):
    percent = forms.IntegerField(
        label=_("Least probability, in percent"), min_value=round(LOWEST_THRESHOLD * 100), max_value=100
    )

    def plan(self, user: Any) -> Batch:
        return batches.plan(user.pk, threshold=self.cleaned_data["percent"] / 100)


@bookmark_page
def overview(request: HttpRequest) -> HttpResponse:
    return _overview(request, ThresholdForm(initial={"percent": USUAL_PERCENT}))


@bookmark_page
def preview(request: HttpRequest) -> HttpResponse:
    form = ThresholdForm({"percent": request.GET.get("percent", USUAL_PERCENT)})
    if not form.is_valid():
        return _overview(request, form, status=400)
    batch = form.plan(request.user)
    ids = batches.remaining(batch)
    sample = ids[:: -(-len(ids) // PREVIEW_SAMPLE) or 1]
    proposed = [(post, found) for post, found in propose(sample, batch.threshold) if found]
    context = {
        "form": form,
        "waiting": len(ids),
        "sampled": len(sample),
        "posts": len(proposed),
        "estimate": len(proposed) * len(ids) // max(len(sample), 1),
        "tags": sum(len(found) for post, found in proposed),
        "proposed": proposed,
    }
    return render(request, "tagsuggest/backlog_preview.html", context)


@bookmark_page
@require_POST
def apply(request: HttpRequest) -> HttpResponse:
    form = ThresholdForm(request.POST)
    if not form.is_valid():
        return _overview(request, form, status=400)
    batch = form.plan(request.user)
    if not batch.total:
        return redirect("tagsuggest:backlog")
    batches.start(batch)
    return _work_a_while(batch)


@bookmark_page
def batch_page(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(batches.batches_of(request.user.pk), pk=pk)
    if request.method == "POST":
        try:
            if "undo" in request.POST:
                batches.start_undoing(batch)
            elif "confirm" in request.POST:
                batches.start_confirming(batch)
        except InvalidInput as error:
            tell(request, error)
        return _work_a_while(batch)
    tagged = batches.tagged_by(batch).defer("digest").prefetch_related("links").order_by("-created", "-pk")
    is_listed = batch.state in (batch.State.APPLIED, batch.State.CONFIRMED)
    page = page_of(request, tagged) if is_listed else None
    context = {"batch": batch, "page": page, "running": "running" in request.GET}
    return render(request, "tagsuggest/backlog_batch.html", context)


def _work_a_while(batch: Batch) -> HttpResponse:
    """No request runs for long. The batch's page asks for the next stretch."""
    deadline = time.monotonic() + SECONDS_PER_REQUEST
    for _refusals in batches.work(batch):
        if time.monotonic() > deadline:
            break
    return redirect(reverse("tagsuggest:batch", args=[batch.pk]) + ("?running" if batch.is_unfinished else ""))


def _overview(request: HttpRequest, form: ThresholdForm, status: int = 200) -> HttpResponse:
    context = {
        "form": form,
        "untagged": untagged(bookmarks_of(request.user)).count(),
        "unconfirmed": unconfirmed(bookmarks_of(request.user)).count(),
        "skipped": review.skipped(request.user).count(),
        "page": page_of(request, batches.batches_of(request.user.pk)),
    }
    return render(request, "tagsuggest/backlog.html", context, status=status)
