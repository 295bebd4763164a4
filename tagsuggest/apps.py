from django.apps import AppConfig

from tagsuggest.registration import finish_registering


class TagsuggestConfig(AppConfig):
    name = "tagsuggest"
    verbose_name = "Tag suggestions"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        finish_registering()
