from types import SimpleNamespace

import pytest
from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.forms.renderers import BaseRenderer
from django.utils import translation
from django.utils.translation import trans_real
from hypothesis import given, settings, strategies
from selectolax.lexbor import LexborHTMLParser

from tagsuggest import limits
from tagsuggest.forms import TagsField
from tagsuggest.services.cleaning import clean_tags
from tagsuggest.widgets import EditedObjectMixin, TaggitInput, TagInput, TagSelect

pytestmark = pytest.mark.urls("tests.browser.widget_site")
urlpatterns = []


def options(markup):
    element = LexborHTMLParser(str(markup)).css_first("tag-suggest")
    return element and element.attributes


def by_commas(text):
    return [part.strip() for part in text.split(",")]


def by_semicolons(text):
    return [part.strip() for part in text.split(";")]


def by_spaces(text):
    return text.split()


def by_hashes(text):
    return [word[1:] for word in text.split() if word.startswith("#")]


@pytest.mark.parametrize(("parser", "syntax"), [("by_commas", ","), ("by_semicolons", ";"), ("by_spaces", " ")])
def test_the_widget_writes_what_the_sites_taggit_parser_reads(settings, parser, syntax):
    assert options(TaggitInput().render("tags", ""))["data-syntax"] == "taggit"
    settings.TAGGIT_TAGS_FROM_STRING = f"{__name__}.{parser}"
    assert options(TaggitInput().render("tags", ""))["data-syntax"] == syntax


def test_an_unknown_syntax_leaves_the_plain_field(settings, caplog):
    settings.TAGGIT_TAGS_FROM_STRING = f"{__name__}.by_hashes"
    assert TaggitInput().render("tags", "#a").strip() == '<input type="text" name="tags" value="#a">'
    assert "TAGGIT_TAGS_FROM_STRING" in caplog.text


@pytest.mark.urls(__name__)
def test_a_site_without_the_api_gets_the_plain_field(caplog):
    assert TagInput().render("tags", "a").strip() == '<input type="text" name="tags" value="a">'
    assert "tagsuggest.api.urls" in caplog.text


def test_stored_taggit_tags_are_shown_in_its_syntax():
    markup = TaggitInput().render("tags", [SimpleNamespace(name="night trains"), SimpleNamespace(name="tea")])
    assert LexborHTMLParser(markup).css_first("input").attributes["value"] == '"night trains", tea'


def test_a_model_form_names_the_object_that_it_edits(settings):
    class GroupForm(EditedObjectMixin, forms.ModelForm):
        class Meta:
            model = Group
            fields = ["name"]
            widgets = {"name": TagInput("groups", description=["intro", "body"])}

    settings.USE_THOUSAND_SEPARATOR = True
    found = options(GroupForm(instance=Group(pk=12345))["name"])
    assert (found["data-object"], found["data-scope"], found["data-description"]) == ("12345", "groups", "intro body")
    assert "data-object" not in options(GroupForm()["name"])


def test_the_admin_does_not_say_to_hold_down_control(rf):
    page = admin.ModelAdmin(Group, admin.site)
    field = page.formfield_for_manytomany(Group.permissions.field, rf.get("/"), widget=TagSelect())
    assert field.help_text == ""


def test_strings_are_translated(monkeypatch):
    catalog = trans_real.translation("de")._catalog._catalogs[0]
    monkeypatch.setitem(catalog, "Never suggest {tag}", "{tag} nie vorschlagen")
    with translation.override("de"):
        assert 'data-block="{tag} nie vorschlagen"' in TagInput().render("tags", "")


def test_the_forms_renderer_need_not_know_our_template():
    class Foreign(BaseRenderer):
        def render(self, template_name, context, request=None):
            assert template_name.startswith("django/")
            return "field"

    assert options(TagInput().render("tags", "", renderer=Foreign()))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(strategies.lists(strategies.text('ab ,"料', max_size=6), max_size=5).map(clean_tags))
def test_any_tags_survive_being_shown_and_sent_back(tags):
    field = TagsField(required=False)
    shown = field.widget.format_value(tags)
    assert field.clean(shown) == tags
    assert not field.has_changed(tags, shown)


@pytest.mark.parametrize(
    "text", ["x" * (limits.TAG_LENGTH + 1), "x" * 200_000, ",".join(map(str, range(999)))], ids=["long", "huge", "many"]
)
def test_tags_past_a_limit_are_refused_with_the_limit(text):
    with pytest.raises(forms.ValidationError, match="200"):
        TagsField().clean(text)
