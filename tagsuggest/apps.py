from django.apps import AppConfig

from tagsuggest.registration import finish_registering


class TagsuggestConfig(AppConfig):
    name = "tagsuggest"
    verbose_name = "Tag suggestions"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from tagsuggest import checks
        from tagsuggest.models.changes import log_is_long

        finish_registering()
        checks.register()
        log_is_long.connect(_shorten_log)


def _shorten_log(scope: str, **kwargs: object) -> None:
    from tagsuggest.training.background import shorten_log

    shorten_log(scope)
