from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tagsuggest.management.arguments import find_scope
from tagsuggest.training import status
from tagsuggest.training.schedule import known_scopes


class Command(BaseCommand):
    help = "Say whether suggestions are healthy, and why any are missing or stale."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--scope", help="only this scope")
        parser.add_argument("--check", action="store_true", help="exit with 1 if there is an error, for monitoring")

    def handle(self, *, scope: str | None, check: bool, **given: Any) -> None:
        scopes = known_scopes() if scope is None else [find_scope(scope)]
        sections = {"Installation": list(status.installation())}
        sections |= {f"Scope {name}": status.findings(name) for name in scopes}
        styles = {"error": self.style.ERROR, "warning": self.style.WARNING}
        for heading, findings in sections.items():
            self.stdout.write(self.style.MIGRATE_HEADING(heading))
            for level, text in findings or [status.Finding("note", "No problems.")]:
                self.stdout.write(f"  {level:8} {text}", styles.get(level))
        if check and any(finding.level == "error" for findings in sections.values() for finding in findings):
            raise CommandError("There are errors: see above.")
