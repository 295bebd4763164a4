from django import forms

from tagsuggest.widgets import EditedObjectMixin, TagInput

from .models import Link


class LinkForm(EditedObjectMixin, forms.ModelForm):
    label_names = forms.CharField(required=False, widget=TagInput("links.link", separator=" "))

    class Meta:
        model = Link
        fields = ["url", "title", "shared"]
