"""What an evaluation found, and the same as JSON and as tables of text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tagsuggest.evaluation.metrics import LABELS, Estimate

Summary = dict[str, Estimate]
Table = list[list[str]]


@dataclass(frozen=True)
class Result:
    """One method with one diversifier: at each length of list, and for each group of posts at the main length."""

    method: str
    diversifier: str
    by_k: dict[int, Summary]
    by_group: dict[str, Summary]


@dataclass(frozen=True)
class Evaluation:
    protocol: str
    posts: int
    tested: int
    k: int
    groups: dict[str, int]  # how many test posts each has
    results: list[Result]
    skipped: dict[str, str]  # why a method could not take part

    def label(self, result: Result) -> str:
        several = sum(other.method == result.method for other in self.results) > 1
        return f"{result.method} / {result.diversifier}" if several else result.method

    def headline(self) -> str:
        return f"Protocol: {self.protocol}. Tested {self.tested:,} of {self.posts:,} posts, with lists of {self.k}."

    def overall_table(self) -> Table:
        rows = [["Method", f"F1@{self.k}", "95% interval", *list(LABELS.values())[1:]]]
        for result in self.results:
            summary = result.by_k[self.k]
            f1, *others = (f"{summary[name].value:.3f}" if name in summary else "-" for name in LABELS)
            rows.append([self.label(result), f1, f"{summary['f1'].low:.3f}-{summary['f1'].high:.3f}", *others])
        return rows

    def group_table(self) -> Table:
        return [
            [f"F1@{self.k}", *self.groups],
            ["Test posts", *(f"{posts:,}" for posts in self.groups.values())],
            *(
                [self.label(result), *(f"{result.by_group[group]['f1'].value:.3f}" for group in self.groups)]
                for result in self.results
            ),
        ]

    def as_text(self) -> str:
        tables = [_aligned(self.overall_table()), _aligned(self.group_table())] if self.results else []
        notes = [f"Skipped {method}: {reason}" for method, reason in self.skipped.items()]
        return "\n\n".join([self.headline(), *tables, *notes])

    def as_json(self) -> str:
        return json.dumps(_plain(self), indent=1) + "\n"


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)


def _plain(value: Any) -> Any:
    match value:
        case Estimate():
            return {name: round(number, 6) for name, number in value._asdict().items()}
        case Evaluation() | Result():
            return _plain(vars(value))
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
    return value
