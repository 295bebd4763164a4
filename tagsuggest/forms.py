import csv
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tagsuggest import limits, tag_syntax
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post
from tagsuggest.services.cleaning import clean_tags
from tagsuggest.services.drafts import Draft
from tagsuggest.widgets import QuotedTagInput


class TagsField(forms.Field):
    """Cleans to a list of tags. Commas separate them, and double quotes protect a comma."""

    widget = QuotedTagInput

    def to_python(self, value: Any) -> list[str]:
        try:
            return clean_tags(tag_syntax.read_csv(value) if isinstance(value, str) else value or [])
        except InvalidInput as error:
            raise forms.ValidationError(str(error), code="invalid") from error
        except csv.Error as error:
            message = gettext("A tag can have at most %(limit)s characters.")
            raise forms.ValidationError(message, code="invalid", params={"limit": limits.TAG_LENGTH}) from error

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(list(initial or []), data)


class ProseField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3, "dir": "auto"})

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class BookmarkForm(forms.Form):
    # Not a URLField: an id such as "isbn:9780141439518" is a bookmark too.
    url = forms.CharField(
        label=_("URL"),
        validators=[MaxLengthValidator(limits.URL_LENGTH)],  # `max_length` would have the browser cut a paste short
        widget=forms.TextInput(attrs={"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
    )
    title = forms.CharField(label=_("Title"), required=False, widget=forms.TextInput(attrs={"dir": "auto"}))
    description = ProseField(label=_("Description"), required=False)
    tags = TagsField(
        label=_("Tags"), required=False, widget=QuotedTagInput(attrs={"placeholder": _("Separate with commas")})
    )
    notes = ProseField(label=_("Notes"), required=False, help_text=_("Only you see these, even on a shared bookmark."))
    public = forms.BooleanField(
        label=_("Share"),
        required=False,
        help_text=_("Others on this site can come across it, and its tags improve their suggestions."),
        widget=forms.CheckboxInput(attrs={"role": "switch"}),
    )

    @staticmethod
    def initial_of(post: Post) -> dict[str, Any]:
        draft = Draft.of(post)
        # A browser drops the line breaks in a one-line input, which would run words together.
        title = " ".join(draft.title.splitlines())
        return {name: getattr(draft, name) for name in BookmarkForm.base_fields} | {"title": title}

    def draft(self, user: Any) -> Draft:
        """A form that was sent without the notes leaves them as they were."""
        notes = self.cleaned_data["notes"] if "notes" in self.data else self.initial.get("notes")
        return Draft(user.pk, **{**self.cleaned_data, "notes": notes})
