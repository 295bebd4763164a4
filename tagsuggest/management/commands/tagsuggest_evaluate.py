from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tagsuggest import limits
from tagsuggest.conf import config
from tagsuggest.engine.diversity import DIVERSIFIERS
from tagsuggest.engine.methods import METHODS
from tagsuggest.engine.trainers import Options as Training
from tagsuggest.errors import TagsuggestError
from tagsuggest.evaluation.contestants import BASELINES
from tagsuggest.evaluation.histories import from_file
from tagsuggest.evaluation.protocols import MOST_TESTS, PROTOCOLS
from tagsuggest.evaluation.run import Plan, evaluate, named_diversifiers
from tagsuggest.formats.records import DATE_ORDERS, Options
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.history import site_history

METHOD_GROUPS = {"baselines": [*BASELINES], "all": [*METHODS, *BASELINES]}


class Command(BaseCommand):
    help = "Measure how well the methods predict the tags of the site's posts, or of a file's. It changes no data."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", nargs="?", type=Path, help="a bookmark export; without one, the site's own posts")
        add("--protocol", choices=list(PROTOCOLS), default="replay")
        add(
            "--method",
            action="append",
            help="a method, a baseline, 'baselines' or 'all'; repeat it for more (default: the site's, and baselines)",
        )
        add("--diversify", action="append", choices=DIVERSIFIERS, help="repeat it to compare (default: the site's)")
        add("-k", "--limit", type=int, default=5, help="the length of the lists in the tables (default: 5)")
        add("--max-tests", type=int, default=MOST_TESTS, help=f"test at most this many posts (default: {MOST_TESTS})")
        add("--topics", type=int, default=Training.topics, help="at most this many (default: %(default)s)")
        add("--sweeps", type=int, default=Training.sweeps, help="for each topic model (default: %(default)s)")
        add("--seed", type=int, default=0, help="for the topic models, PITF and the intervals")
        add("--private", action="store_true", help="treat every post as private")
        add("--json", type=Path, metavar="PATH", help="write every measure here")
        add("--html", type=Path, metavar="PATH", help="write a report with plots here")
        add("--encoding", default="", help="for a file in a legacy encoding, such as cp1252")
        add("--date-order", choices=DATE_ORDERS, default="", help="how to read a date such as 01/02/2024")
        add("--scope", default=DEFAULT_SCOPE)

    def handle(self, *, file: Path | None, json: Path | None, html: Path | None, scope: str, **given: Any) -> None:
        try:
            plan = _plan(given)
            _check_outputs([Path(output) for output in (json, html) if output], file)
            options = Options(encoding=given["encoding"], date_order=given["date_order"])
            history = from_file(file, options) if file else site_history(scope)
            if given["private"]:
                history = [sample._replace(public=False) for sample in history]
            evaluation = evaluate(history, plan)
            self.stdout.write(evaluation.as_text())
            if json:
                Path(json).write_text(evaluation.as_json(), encoding="utf-8")
            if html:
                from tagsuggest.evaluation.report import as_html  # matplotlib takes a second to load

                Path(html).write_text(as_html(evaluation, file.name if file else f"the scope “{scope}”"), "utf-8")
        except (OSError, TagsuggestError) as error:
            raise CommandError(error) from None
        if not evaluation.results:
            raise CommandError("No method could be evaluated.")


def _plan(given: dict[str, Any]) -> Plan:
    if not 1 <= given["limit"] <= limits.SUGGESTIONS:
        raise CommandError(f"--limit must be from 1 to {limits.SUGGESTIONS}, not {given['limit']}.")
    if given["max_tests"] < 1:
        raise CommandError(f"--max-tests must be at least 1, not {given['max_tests']}.")
    names = _listed(given["method"]) or [config().METHOD, "baselines"]
    return Plan(
        methods=[method for name in names for method in METHOD_GROUPS.get(name, [name])],
        diversifiers=named_diversifiers(*_listed(given["diversify"]) or [config().DIVERSIFY]),
        protocol=given["protocol"],
        k=given["limit"],
        most_tests=given["max_tests"],
        training=Training(given["topics"], given["sweeps"], given["seed"]),
        quiet=not given["verbosity"],
    )


def _listed(names: list[str] | str | None) -> list[str]:
    """`call_command` passes a keyword argument as it is, so a single name can arrive without its list."""
    return [names] if isinstance(names, str) else names or []


def _check_outputs(outputs: list[Path], history: Path | None) -> None:
    """Before the long work, so that a mistyped path costs nothing."""
    taken = {history.resolve()} if history else set()
    for output in outputs:
        if output.is_dir() or not output.parent.is_dir():
            raise CommandError(f"Cannot write {output}. Name a file in a folder that exists.")
        if output.resolve() in taken:
            raise CommandError(f"Writing {output} would replace the history or the other output. Name another file.")
        taken.add(output.resolve())
