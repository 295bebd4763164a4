from django import forms

from tagsuggest.widgets import EditedObjectMixin, TaggitInput

from .models import Article


class ArticleForm(EditedObjectMixin, forms.ModelForm):
    class Meta:
        model = Article
        fields = ["headline", "body", "tags"]
        widgets = {"tags": TaggitInput("blog.article")}
