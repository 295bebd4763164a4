"""Adding, editing and deleting a bookmark."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from tagsuggest.conf import config
from tagsuggest.errors import InvalidInput
from tagsuggest.forms import BookmarkForm
from tagsuggest.services.bookmarks import bookmarks_of, save_edit, saved_at
from tagsuggest.services.cleaning import clean_text
from tagsuggest.services.posts import delete_sources, save_drafts
from tagsuggest.views.base import bookmark_page, tell
from tagsuggest.widgets import api_url

PREFILLED = ("url", "title", "description", "tags", "notes")
SECOND_ATTEMPT = "tagsuggest_second_attempt"


@bookmark_page
def add(request: HttpRequest) -> HttpResponse:
    sent = request.POST if request.method == "POST" else request.GET
    given = {name: clean_text(sent.get(name), name) for name in PREFILLED}
    if given["url"] and (post := saved_at(request.user, given["url"])):
        # The edit page shows what was just typed beside what is stored, so neither is lost.
        request.session[SECOND_ATTEMPT] = {**given, "post": post.pk}
        return redirect("tagsuggest:edit", post.pk)

    form = BookmarkForm(request.POST if request.method == "POST" else None, initial=given)
    form.fields["title" if given["url"] else "url"].widget.attrs["autofocus"] = True
    if form.is_valid():
        save_drafts([form.draft(request.user)])
        return _done(request, _("Bookmark saved."))
    return _form_page(request, form)


@bookmark_page
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    post = get_object_or_404(bookmarks_of(request.user), pk=pk)
    form = BookmarkForm(request.POST if request.method == "POST" else None, initial=BookmarkForm.initial_of(post))
    form.fields["tags"].widget.object_pk = post.pk
    hidden = {f"reveal-{link.tag_id}": link.spelling for link in post.links.all() if link.hidden}  # by checkbox
    clash, revealing = None, [tag for box, tag in hidden.items() if request.POST.get(box)]
    if form.is_valid():
        draft = form.draft(request.user)
        clash = saved_at(request.user, draft.url) if draft.source != post.source else None
        if clash is None or request.POST.get("merge") == str(clash.pk):
            try:
                save_edit(post, draft, merging=clash, revealing=revealing)
            except InvalidInput as error:  # Together they have too many tags.
                form.add_error("tags", str(error))
            else:
                return _done(request, _("Bookmarks merged.") if clash else _("Bookmark saved."))
    attempt = request.session.pop(SECOND_ATTEMPT, {})
    typed = attempt if attempt.get("post") == post.pk else None
    return _form_page(request, form, post=post, clash=clash, typed=typed, hidden=hidden, revealing=revealing)


@bookmark_page
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    post = get_object_or_404(bookmarks_of(request.user), pk=pk)
    if request.method == "POST":
        delete_sources([post.source])
        tell(request, _("Bookmark deleted."))
        back = _way_back(request)
        return redirect("tagsuggest:list" if back == reverse("tagsuggest:detail", args=[pk]) else back)
    return render(request, "tagsuggest/bookmark_delete.html", {"post": post, "back": _way_back(request)})


@bookmark_page
def lookup(request: HttpRequest) -> HttpResponse:
    """Lets the form say at once that a URL is already saved. By POST, to keep the URL out of access logs."""
    post = saved_at(request.user, request.POST.get("url", ""))
    return JsonResponse({"edit": post and reverse("tagsuggest:edit", args=[post.pk])})


def _form_page(request: HttpRequest, form: BookmarkForm, **context: Any) -> HttpResponse:
    preview = api_url("preview") if config().FETCH_PAGES else None
    context |= {"form": form, "preview": preview, "back": _way_back(request)}
    return render(request, "tagsuggest/bookmark_form.html", context)


def _way_back(request: HttpRequest) -> str:
    target = request.GET.get("next", "")
    is_ours = target.startswith("/") and target.isprintable() and url_has_allowed_host_and_scheme(target, None)
    return target if is_ours else reverse("tagsuggest:list")


def _done(request: HttpRequest, message: str) -> HttpResponse:
    tell(request, message)
    return redirect(_way_back(request))
