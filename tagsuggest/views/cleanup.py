"""Likely duplicates, merges, and the tags that a user has asked not to be offered."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tagsuggest import limits
from tagsuggest.engine.keys import tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.services import rules
from tagsuggest.services.cleanup import finding, merging
from tagsuggest.views.base import bookmark_page, page_of, tell

KINDS = {
    "spelling": _("Spelling"),
    "ending": _("Plural or other ending"),
    "typo": _("Possible typo"),
    "synonym": _("Synonyms"),
}


class MergeForm(forms.Form):
    tag = forms.CharField(label=_("Replace this tag"), max_length=limits.TAG_LENGTH)
    target = forms.CharField(label=_("With this one"), max_length=limits.TAG_LENGTH)

    def run(self, request: HttpRequest) -> None:
        if "apart" in request.POST:
            finding.keep_apart(request.user, self.cleaned_data["tag"], self.cleaned_data["target"])
            tell(request, _("“%(tag)s” and “%(target)s” stay apart.") % self.cleaned_data)
            return
        count = merging.merge(request.user, **self.cleaned_data).post_count
        message = ngettext(
            "Merged “%(tag)s” into “%(target)s” on %(count)s bookmark.",
            "Merged “%(tag)s” into “%(target)s” on %(count)s bookmarks.",
            count,
        )
        tell(request, message % {**self.cleaned_data, "count": count})


class BlockForm(forms.Form):
    tag = forms.CharField(label=_("Tag never to suggest"), max_length=limits.TAG_LENGTH)

    def run(self, request: HttpRequest) -> None:
        rules.block(request.user, self.cleaned_data["tag"])
        tell(request, _("“%(tag)s” will not be suggested.") % self.cleaned_data)


@bookmark_page
def duplicates(request: HttpRequest) -> HttpResponse:
    form = MergeForm(request.POST if request.method == "POST" else None)
    if _ran(form, request):
        return redirect(request.get_full_path())
    page = page_of(request, finding.likely_duplicates(request.user))
    examples = finding.examples(request.user, [side.tag for pair in page for side in (pair.commoner, pair.rarer)])
    pairs = [
        {
            "kind": KINDS[kind],
            "sides": [
                {**side._asdict(), "other": other.tag, "examples": examples[tag_id(side.tag)]}
                for side, other in ((commoner, rarer), (rarer, commoner))
            ],
        }
        for kind, commoner, rarer in page
    ]
    context = {
        "form": form,
        "page": page,
        "pairs": pairs,
        "latest": merging.merges_of(request.user).first(),
        "apart": finding.kept_apart(request.user).count(),
    }
    return render(request, "tagsuggest/cleanup_duplicates.html", context, status=400 if form.errors else 200)


@bookmark_page
@require_POST
def reconsider(request: HttpRequest) -> HttpResponse:
    finding.kept_apart(request.user).delete()
    return redirect("tagsuggest:duplicates")


@bookmark_page
def merges(request: HttpRequest) -> HttpResponse:
    return render(
        request, "tagsuggest/cleanup_merges.html", {"page": page_of(request, merging.merges_of(request.user))}
    )


@bookmark_page
@require_POST
def undo_merge(request: HttpRequest, pk: int) -> HttpResponse:
    done = get_object_or_404(merging.merges_of(request.user), pk=pk)
    try:
        count = merging.undo(request.user, done)
    except InvalidInput as error:
        tell(request, error)
    else:
        message = ngettext(
            "“%(tag)s” is back on %(count)s bookmark.", "“%(tag)s” is back on %(count)s bookmarks.", count
        )
        tell(request, message % {"tag": done.spelling, "count": count})
    return redirect("tagsuggest:merges" if "listed" in request.POST else "tagsuggest:duplicates")


@bookmark_page
def rule_list(request: HttpRequest) -> HttpResponse:
    form = BlockForm(request.POST if request.method == "POST" else None)
    if _ran(form, request):
        return redirect("tagsuggest:rules")
    context = {"form": form, "page": page_of(request, rules.rules_of(request.user))}
    return render(request, "tagsuggest/cleanup_rules.html", context, status=400 if form.errors else 200)


@bookmark_page
@require_POST
def remove_rule(request: HttpRequest, pk: int) -> HttpResponse:
    rule = get_object_or_404(rules.rules_of(request.user), pk=pk)
    rules.remove(request.user, rule)
    tell(request, _("“%(tag)s” can be suggested again.") % {"tag": rule.spelling})
    return redirect("tagsuggest:rules")


def _ran(form: MergeForm | BlockForm, request: HttpRequest) -> bool:
    if form.is_valid():
        try:
            form.run(request)
        except InvalidInput as error:
            form.add_error(error.field, str(error))
    return form.is_valid()
