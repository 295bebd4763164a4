from django.contrib import admin
from taggit.managers import TaggableManager

from tagsuggest.widgets import TaggitInput

from .models import Article, Series


@admin.register(Article)
class ArticleAdmin(admin.ModelAdmin):
    formfield_overrides = {TaggableManager: {"widget": TaggitInput("blog.article")}}


class ArticleInline(admin.StackedInline):
    model = Article
    extra = 0
    formfield_overrides = {TaggableManager: {"widget": TaggitInput("blog.article")}}


@admin.register(Series)
class SeriesAdmin(admin.ModelAdmin):
    inlines = [ArticleInline]
