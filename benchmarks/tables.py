"""Markdown tables, for the figures in the docs, and a verdict on each goal."""

from collections.abc import Iterable, Sequence

MET, MISSED = "Met   ", "MISSED"


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print("\n|", " | ".join(map(str, header)), "|\n|---|" + "--:|" * (len(header) - 1))
    for row in rows:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)


def at_most(what: str, measured: float, goal: float) -> None:
    _verdict(measured <= goal, f"{what}: {_figure(measured)}, against at most {_figure(goal)}")


def at_least(what: str, measured: float, goal: float) -> None:
    _verdict(measured >= goal, f"{what}: {_figure(measured)}, against at least {_figure(goal)}")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _verdict(is_met: bool, sentence: str) -> None:
    print(MET if is_met else MISSED, sentence, flush=True)
