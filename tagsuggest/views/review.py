"""Going through the backlog one bookmark at a time."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tagsuggest.conf import config
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post
from tagsuggest.services.backlog import review
from tagsuggest.services.backlog.proposing import propose, unconfirmed, untagged
from tagsuggest.services.bookmarks import bookmarks_of
from tagsuggest.views.base import bookmark_page, number, tell

CHOICES = 7
TICKED_FROM = 0.4


class Choice(NamedTuple):
    tag: str
    is_ticked: bool
    score: float | None = None
    reason: str = ""


@bookmark_page
def review_page(request: HttpRequest, confirming: bool = False) -> HttpResponse:
    if request.method == "POST":
        return _decide(request)
    queue = (unconfirmed if confirming else untagged)(bookmarks_of(request.user))
    post, left, done = queue.first(), queue.count(), number(request.GET.get("done"))
    context = {
        "confirming": confirming,
        "post": post,
        "choices": post and (_marked(post) if confirming else _proposed(post)),
        "left": left,
        "done": done,
        "total": done + left,
        "previous": bookmarks_of(request.user).filter(pk=number(request.GET.get("previous"))).first(),
    }
    return render(request, "tagsuggest/backlog_review.html", context)


@bookmark_page
@require_POST
def bring_back(request: HttpRequest) -> HttpResponse:
    count = review.bring_back(request.user)
    message = ngettext("Brought back %(count)s bookmark.", "Brought back %(count)s bookmarks.", count)
    tell(request, message % {"count": count})
    return redirect("tagsuggest:backlog")


def _decide(request: HttpRequest) -> HttpResponse:
    post = bookmarks_of(request.user).filter(pk=number(request.POST.get("post"))).first()
    done = number(request.GET.get("done"))
    again = redirect(f"{request.path}?done={done}")
    if post is None:  # deleted in another tab
        return again
    try:
        if "skip" in request.POST:
            review.skip(post)
        else:
            review.accept(post, request.POST.getlist("tag"), shown=request.POST.getlist("shown"))
    except InvalidInput as error:
        tell(request, error)
        return again
    return redirect(f"{request.path}?done={done + 1}&previous={post.pk}")


def _proposed(post: Post) -> list[Choice]:
    found = [one for _, found in propose([post.pk], config().MIN_SCORE, CHOICES) for one in found]
    return [Choice(one.tag, one is found[0] or one.score >= TICKED_FROM, one.score, one.reason) for one in found]


def _marked(post: Post) -> list[Choice]:
    return [Choice(link.spelling, is_ticked=True) for link in post.links.all() if not link.chosen]
