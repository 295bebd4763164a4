import json
import re
from dataclasses import asdict
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tagsuggest.errors import TagsuggestError
from tagsuggest.management.arguments import find_scope, find_user
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.suggestions import suggest

_PASSED_ON = ("url", "title", "description", "limit", "method", "diversify", "min_score")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


class Command(BaseCommand):
    help = "Print the tags that a user would be offered for a page."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", help="who asks; without it, only public posts count")
        parser.add_argument("--url", default="")
        parser.add_argument("--title", default="")
        parser.add_argument("--description", default="")
        parser.add_argument("--tag", action="append", default=[], help="a tag already chosen; may be repeated")
        parser.add_argument("--limit", type=int, default=5)
        parser.add_argument("--method")
        parser.add_argument("--diversify")
        parser.add_argument("--min-score", type=float, help="0 fills the list")
        parser.add_argument("--scope", default=DEFAULT_SCOPE)
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *, user: str | None, tag: list[str], scope: str, **options: Any) -> None:
        asker = None if user is None else find_user(user)
        try:
            found = suggest(asker, tags=tag, scope=find_scope(scope), **{name: options[name] for name in _PASSED_ON})
        except TagsuggestError as error:
            raise CommandError(error) from None
        if options["json"]:
            self.stdout.write(json.dumps([asdict(suggestion) for suggestion in found]))
        elif not found:
            more = "" if options["title"] else "--title, or "
            self.stderr.write(f"Nothing is worth suggesting. Give {more}--min-score 0 to see weak guesses.")
        else:
            names = [suggestion.tag + " (new)" * suggestion.is_new for suggestion in found]
            for name, suggestion in zip(names, found, strict=True):
                line = f"{name:{max(map(len, names))}}  {suggestion.score:<7.3g}  {suggestion.reason}"
                # Other people's tags must not steer the terminal.
                self.stdout.write(_CONTROLS.sub("\ufffd", line))
