"""The text that a tag field holds. widget.js reads and writes the same syntaxes."""

import csv
import io
from collections.abc import Callable, Iterable


def read_csv(text: str) -> list[str]:
    """Split on commas, except inside double quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [cell.strip() for row in rows for cell in row if cell.strip()]


def write_csv(tags: Iterable[str]) -> str:
    return ", ".join(_cell(tag) for tag in tags)


def _cell(tag: str) -> str:
    cell = io.StringIO()
    csv.writer(cell, lineterminator="").writerow([tag])
    return cell.getvalue()


def syntax_of(parse: Callable[[str], Iterable[str]]) -> str | None:
    """Find a syntax that a site's own parser reads correctly: "taggit", a separator, or None."""
    trials = [("taggit", '"a b", "c,d", e', {"a b", "c,d", "e"})]
    trials += [(separator, f"a b{separator} c", {"a b", "c"}) for separator in ",;|"]
    trials += [(" ", "a b", {"a", "b"})]
    return next((syntax for syntax, text, tags in trials if set(parse(text)) == tags), None)
