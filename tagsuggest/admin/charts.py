"""A line chart's geometry, for `_chart.html`. Matplotlib would cost every web process tens of megabytes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 64, 610, 12, 190


class Point(NamedTuple):
    x: float
    y: float
    label: str  # on the x axis
    text: str  # what the point says, in words


def line_chart(title: str, points: Sequence[Point], y_format: str, *, from_zero: bool = False) -> Mapping[str, Any]:
    xs, ys = [point.x for point in points], [point.y for point in points]
    low, high = (0 if from_zero else min(ys) * 0.95), max(ys) * 1.05 or 1

    def across(x: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * ((x - min(xs)) / (max(xs) - min(xs)) if len(xs) > 1 else 0.5))

    def up(y: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (y - low) / (high - low))

    labels: list[tuple[int, str]] = []
    for point in points:
        if not labels or across(point.x) - labels[-1][0] >= 70:
            labels.append((across(point.x), point.label))
    levels = [low + (high - low) * step / 4 for step in range(5)]
    return {
        "title": title,
        "left": LEFT,
        "right": RIGHT,
        "dots": [(across(point.x), up(point.y), point.text) for point in points],
        "labels": labels,
        "levels": [(up(level), format(level, y_format)) for level in levels],
    }
