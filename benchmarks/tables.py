"""Markdown tables, for the figures in the docs."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print("\n|", " | ".join(map(str, header)), "|\n|---|" + "--:|" * (len(header) - 1))
    for row in rows:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)
