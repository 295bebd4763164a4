"""Form widgets that add suggestions to a tag field, and leave its value in the field's own syntax."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any

from django import forms
from django.conf import settings
from django.forms.renderers import BaseRenderer, DjangoTemplates
from django.templatetags.static import static
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html, html_safe
from django.utils.safestring import SafeString

from tagsuggest import tag_syntax

logger = logging.getLogger(__name__)

FieldNames = str | Sequence[str]


@html_safe
class WidgetScript:
    def __str__(self) -> str:
        return format_html('<script type="module" src="{}"></script>', static("tagsuggest/widget.js"))


SCRIPT = WidgetScript()


class Suggesting(forms.Widget):
    """Wraps another widget in <tag-suggest>. Without JavaScript, that widget is all there is.

    `scope` is a scope's name or a registered model's label. `title`, `description` and `url` name the fields of the
    same form that suggestions follow: by default those that `register` names, else fields of those very names.
    """

    syntax: str | None

    class Media:
        css = {"all": ["tagsuggest/widget.css"]}
        js = [SCRIPT]

    def __init__(
        self,
        scope: str = "default",
        *,
        title: FieldNames | None = None,
        description: FieldNames | None = None,
        url: FieldNames | None = None,
        limit: int = 5,
        method: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.scope = self._named = scope  # a tenant's form replaces `scope`, and the model must still be known
        self.sources = {"title": title, "description": description, "url": url}
        self.limit = limit
        self.method = method
        self.object_pk: object = None

    def render(
        self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: BaseRenderer | None = None
    ) -> SafeString:
        field = super().render(name, value, attrs, renderer)
        options = self.browser_options()
        if not options["suggest"]:
            logger.warning("%r has no suggestions: add include('tagsuggest.api.urls') to your URLs.", name)
            return field
        if not options["syntax"]:
            logger.warning("%r has no suggestions: the widget cannot write what TAGGIT_TAGS_FROM_STRING reads.", name)
            return field
        context = {"field": field, "options": options, "script": SCRIPT}
        return SafeString(_renderer().render("tagsuggest/widget.html", context))

    def browser_options(self) -> dict[str, object]:
        """The element's data- attributes."""
        from tagsuggest.hosts.registry import meant_by  # a models.py may import this module

        host = meant_by(self.scope)
        if not host and (named := meant_by(self._named)) and callable(named.scope):
            host = named
        registered = {key: name for key, name in (host.given if host else {}).items() if isinstance(name, str)}
        sources = {key: registered.get(key, key) if names is None else names for key, names in self.sources.items()}
        return {
            "syntax": self.syntax,
            "scope": host.scope if host and isinstance(host.scope, str) else self.scope,
            "model": host and host.label,
            "limit": self.limit,
            "method": self.method,
            "object": self.object_pk,
            "cookie": settings.CSRF_COOKIE_NAME,
            **{key: names if isinstance(names, str) else " ".join(names) for key, names in sources.items()},
            **{endpoint: api_url(endpoint) for endpoint in ("suggest", "complete", "picks", "block")},
        }


class TagInput(Suggesting, forms.TextInput):
    """For a text field that the host splits on `separator`, such as "," or " "."""

    def __init__(self, scope: str = "default", *, separator: str = ",", **kwargs: Any) -> None:
        super().__init__(scope, **kwargs)
        self.syntax = separator


class QuotedTagInput(Suggesting, forms.TextInput):
    """For `TagsField`: commas, with quotes around a tag that holds one."""

    syntax = "csv"

    def format_value(self, value: Any) -> str | None:
        text = tag_syntax.write_csv(value) if isinstance(value, list | tuple) else value
        return str(text) if text else None


class TaggitInput(Suggesting, forms.TextInput):
    """For django-taggit's field, with taggit's parser or the site's replacement."""

    def browser_options(self) -> dict[str, object]:
        from taggit.utils import parse_tags

        self.syntax = tag_syntax.syntax_of(parse_tags)
        return super().browser_options()

    def format_value(self, value: Any) -> str | None:
        from taggit.forms import TagWidget

        text: str | None = TagWidget().format_value(value)
        return text


class TagSelect(Suggesting, forms.Select):
    """For a plain many-to-many field. Each option's label must be its tag's name."""

    syntax = "select"
    # Not a SelectMultiple, under which the admin would write "Hold down Control".
    allow_multiple_selected = True

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False  # A browser sends nothing for an empty selection.


class EditedObjectMixin:
    """Tells a ModelForm's widgets which object it edits, so that the object's own tags are not taken for evidence."""

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            widget = getattr(field.widget, "widget", field.widget)  # The admin wraps the widgets of relations.
            if isinstance(widget, Suggesting):
                widget.object_pk = self.instance.pk


def api_url(name: str) -> str | None:
    """An endpoint's address, or None where the site has not mounted the API."""
    try:
        return reverse(f"tagsuggest-api:{name}")
    except NoReverseMatch:
        return None


@cache
def _renderer() -> DjangoTemplates:
    # Not the form's renderer, which may be Jinja2's.
    return DjangoTemplates()
