from django.apps import AppConfig


class TagsuggestConfig(AppConfig):
    name = "tagsuggest"
    verbose_name = "Tag suggestions"
    default_auto_field = "django.db.models.BigAutoField"
