"""Posts, tags and resources. What is private shows only to staff with the view permission on posts."""

from datetime import date
from typing import Any

from django.contrib import admin
from django.contrib.admin.widgets import AdminTextareaWidget
from django.contrib.auth import get_user_model
from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, Subquery, TextField
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.utils.timezone import get_current_timezone

from tagsuggest.admin.base import Admin, ReadOnlyAdmin, sees_private_posts
from tagsuggest.engine.keys import resource_id, tag_id, tag_key, url_key
from tagsuggest.models import Post, PostTag, Resource, Tag


class ScopeFilter(admin.SimpleListFilter):
    """Django's own would read every post to list the scopes."""

    title = parameter_name = "scope"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        from tagsuggest.training.schedule import known_scopes  # loads NumPy, which start-up must not

        public = model_admin.get_queryset(request).order_by("scope").values_list("scope", flat=True).distinct()
        return [(scope, scope) for scope in (known_scopes() if sees_private_posts(request) else public)]

    def queryset(self, request: HttpRequest, posts: QuerySet[Post]) -> QuerySet[Post]:
        scope = self.value()
        return posts if scope is None else posts.filter(scope=scope) if scope.isprintable() else posts.none()


class PostAdmin(Admin):
    list_display = ["name", "owner", "shown_tags", "public", "saved"]
    list_filter = ["public", ScopeFilter]
    list_select_related = ["owner"]
    sortable_by = ()  # no index would serve another order
    search_fields = ["title"]
    formfield_overrides = {TextField: {"widget": AdminTextareaWidget({"rows": 3})}}
    readonly_fields = ["url", "owner", "shown_tags", "hidden_tags", "notes", "scope", "object_id", "created"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Post]:
        posts = super().get_queryset(request).prefetch_related("links")
        return posts if sees_private_posts(request) else posts.filter(public=True)

    def get_fields(self, request: HttpRequest, obj: Post | None = None) -> Any:
        private = ["hidden_tags", "notes"] if sees_private_posts(request) else []
        mirrored = ["object_id"] if obj and obj.object_id else []
        return ["url", "title", "description", "shown_tags", *private, "public", "owner", "scope", *mirrored, "created"]

    def get_search_results(self, request: HttpRequest, posts: QuerySet[Post], term: str) -> tuple[QuerySet[Post], bool]:
        kind, _, text = term.strip().partition(":")
        if kind == "tag":
            return posts.filter(pk__in=_visible_links(request).filter(tag=tag_id(text)).values("post")), False
        if kind == "user":
            return posts.filter(**{f"owner__{get_user_model().USERNAME_FIELD}": text.strip()}), False
        if kind == "resource" and text.isdecimal():
            return posts.filter(resource__pk=int(text[:20])), False
        if kind in ("url", "http", "https"):
            return posts.filter(resource=resource_id(text if kind == "url" else term)), False
        return super().get_search_results(request, posts, term)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django allows a filter on any of the model's own fields, by which private notes could be guessed.
        return lookup.partition("__")[0] in ("public", "scope")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Post | None = None) -> bool:
        # The next sync would undo an edit to the mirror of a host's object.
        return super().has_change_permission(request, obj) and not (obj and obj.object_id)

    def has_delete_permission(self, request: HttpRequest, obj: Post | None = None) -> bool:
        # The page that confirms a deletion, also that of a user, lists private titles and hidden tags.
        return super().has_delete_permission(request, obj) and sees_private_posts(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Post | None = None) -> Any:
        """Staff can withdraw a post. Only its owner can share one."""
        return self.readonly_fields if obj and obj.public else [*self.readonly_fields, "public"]

    @admin.display(description="post")
    def name(self, post: Post) -> str:
        return Truncator(str(post)).chars(80)

    @admin.display(description="tags")
    def shown_tags(self, post: Post) -> str:
        return ", ".join(link.spelling for link in post.links.all() if link.chosen and not link.hidden)

    def saved(self, post: Post) -> date | None:
        return post.created.astimezone(get_current_timezone()).date() if post.is_dated else None

    @admin.display(description="hidden or unconfirmed tags")
    def hidden_tags(self, post: Post) -> str:
        return ", ".join(link.spelling for link in post.links.all() if link.hidden or not link.chosen)


class KeyAdmin(ReadOnlyAdmin):
    """A shared row shows only while a post that the viewer may see uses it."""

    list_display = ["name", "post_list"]
    fields = ["key", "post_list"]
    search_fields = ["key"]
    sortable_by = ()

    def uses(self, request: HttpRequest) -> QuerySet[Any]:
        raise NotImplementedError

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        uses = self.uses(request).order_by()
        count = Subquery(uses.values(n=Func(F("pk"), function="COUNT")))
        rows: QuerySet[Any] = super().get_queryset(request).annotate(uses=count)
        return rows if sees_private_posts(request) else rows.filter(Exists(uses))

    @admin.display(description="key")
    def name(self, row: Tag | Resource) -> str:
        return Truncator(row.key).chars(100)

    @admin.display(description="posts")
    def post_list(self, row: Any) -> str:
        search = urlencode({"q": f"tag:{row.key}" if isinstance(row, Tag) else f"resource:{row.pk}"})
        posts = reverse("admin:tagsuggest_post_changelist", current_app=self.admin_site.name)
        return format_html('<a href="{}?{}">{}</a>', posts, search, f"{row.uses:,}")


class TagAdmin(KeyAdmin):
    ordering = ["key"]

    def uses(self, request: HttpRequest) -> QuerySet[PostTag]:
        return _visible_links(request).filter(tag=OuterRef("pk"))

    def get_search_results(self, request: HttpRequest, tags: QuerySet[Tag], term: str) -> tuple[QuerySet[Tag], bool]:
        return tags.filter(key__contains=tag_key(term)) if term else tags, False


class ResourceAdmin(KeyAdmin):
    def uses(self, request: HttpRequest) -> QuerySet[Post]:
        return Post.objects.filter(Q() if sees_private_posts(request) else Q(public=True), resource=OuterRef("pk"))

    def get_search_results(self, request: HttpRequest, rows: QuerySet[Any], term: str) -> tuple[QuerySet[Any], bool]:
        return rows.filter(key__icontains=url_key(term)) if term else rows, False


def _visible_links(request: HttpRequest) -> QuerySet[PostTag]:
    shown = Q(hidden=False, chosen=True, post__public=True)
    return PostTag.objects.filter(Q() if sees_private_posts(request) else shown)
