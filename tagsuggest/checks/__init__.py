"""System checks for installation mistakes. None of them opens a connection."""

from django.core import checks

from tagsuggest.checks import databases, pages, settings

TAG = "tagsuggest"


def register() -> None:
    for check in (settings.check_settings, databases.check_database, pages.check_pages):
        checks.register(check, TAG)
    checks.register(databases.check_sqlite_journal, TAG, deploy=True)
