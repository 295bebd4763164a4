"""Looking through one's bookmarks."""

from collections.abc import Iterable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse

from tagsuggest import limits
from tagsuggest.engine.keys import tag_key
from tagsuggest.services import bookmarks
from tagsuggest.services.cleaning import clean_text
from tagsuggest.views.base import bookmark_page, number

PAGE_SIZE = 30
LISTED_TAGS = 36
MAX_FILTERS = 10  # of words and of tags; each costs the database a join or a scan
MAX_SEARCH_LENGTH = 500


@bookmark_page
def bookmark_list(request: HttpRequest) -> HttpResponse:
    from tagsuggest.services.related import related_tags  # loads NumPy, which a URLconf must not

    search = clean_text(request.GET.get("q"), "q").strip()
    given = [clean_text(tag, "tag") for tag in request.GET.getlist("tag")]
    tags = list({tag_key(tag): tag for tag in given if tag_key(tag)}.values())
    page = number(request.GET.get("page"), digits=8) or 1
    too_long = len(search) > MAX_SEARCH_LENGTH or max(len(search.split()), len(tags)) > MAX_FILTERS

    # One row more tells whether there is a next page, without counting them all.
    start = (page - 1) * PAGE_SIZE
    posts = [] if too_long else list(bookmarks.search(request.user, search.split(), tags)[start:][: PAGE_SIZE + 1])
    neighbours = related_tags(request.user, tags[-1]) if tags and len(tags[-1]) <= limits.TAG_LENGTH else []
    context = {
        "search": search,
        "tags": tags,
        "too_long": too_long and {"filters": MAX_FILTERS, "length": MAX_SEARCH_LENGTH},
        "filters": [(tag, _link(search, [other for other in tags if other != tag])) for tag in tags[:MAX_FILTERS]],
        "posts": posts[:PAGE_SIZE],
        "page": page,
        "newer": page > 1 and _link(search, tags, page - 1),
        "older": len(posts) > PAGE_SIZE and _link(search, tags, page + 1),
        "related_tags": [tag for tag in neighbours if tag_key(tag) not in map(tag_key, tags)],
        "top_tags": bookmarks.most_used_tags(request.user, LISTED_TAGS),
    }
    return render(request, "tagsuggest/bookmark_list.html", context, status=400 if too_long else 200)


@bookmark_page
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    from tagsuggest.services.related import related

    post = get_object_or_404(bookmarks.bookmarks_of(request.user), pk=pk)
    context = {"post": post, "related": related(request.user, post.url)}
    return render(request, "tagsuggest/bookmark_detail.html", context)


@bookmark_page
def bookmarklet(request: HttpRequest) -> HttpResponse:
    add_url = request.build_absolute_uri(reverse("tagsuggest:add"))
    code = " ".join(render_to_string("tagsuggest/bookmarklet.js", {"add_url": add_url}).split())
    address = "javascript:" + quote(code, safe=' "&()*,/:;=>{}\\')
    return render(request, "tagsuggest/bookmarklet.html", {"bookmarklet": address})


def _link(search: str, tags: Iterable[str], page: int = 1) -> str:
    query = QueryDict(mutable=True)
    query.setlist("q", [search] if search else [])
    query.setlist("tag", list(tags))
    query.setlist("page", [str(page)] if page > 1 else [])
    return f"{reverse('tagsuggest:list')}?{query.urlencode()}".removesuffix("?")
