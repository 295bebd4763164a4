"""The site-wide blocklist. A user's own rules are theirs, and never show here."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest

from tagsuggest.admin.base import Admin
from tagsuggest.engine.keys import NOBODY, tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.models import TagRule
from tagsuggest.models.base import database
from tagsuggest.models.changes import RULES, log_changes


class BlockForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = TagRule
        fields = ["spelling", "scope"]
        help_texts = {"spelling": "Never suggested to anyone in this scope, in any case. People can still type it."}

    def clean(self) -> None:
        from tagsuggest.services.cleaning import clean_scope
        from tagsuggest.services.rules import required_tag

        if self.errors:
            return
        try:
            spelling = required_tag(self.cleaned_data["spelling"], "spelling")
            scope = clean_scope(self.cleaned_data["scope"])
        except InvalidInput as error:
            raise forms.ValidationError({error.field: str(error)}) from None
        others = TagRule.objects.using(database()).filter(owner=None, scope=scope).exclude(pk=self.instance.pk)
        if tag_id(spelling) in map(tag_id, others.values_list("spelling", flat=True)):
            raise forms.ValidationError({"spelling": "That tag is blocked already."})
        self.cleaned_data["spelling"] = spelling


class TagRuleAdmin(Admin):
    form = BlockForm
    list_display = ["spelling", "scope", "created"]
    search_fields = ["spelling"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[TagRule]:
        return super().get_queryset(request).filter(owner=None)

    def save_model(self, request: HttpRequest, rule: TagRule, form: Any, change: bool) -> None:
        super().save_model(request, rule, form, change)
        if change and "scope" in form.changed_data:
            log_changes([(form.initial["scope"], RULES, NOBODY)])

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": "Tags never suggested to anyone", **(extra_context or {})})
