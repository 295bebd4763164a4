"""A line chart's geometry, for `_chart.html`. Matplotlib would cost every web process tens of megabytes."""

import math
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
    levels = _round_levels(0 if from_zero else min(ys) * 0.95, max(ys) * 1.05 or 1)
    low, high = levels[0], levels[-1]

    def across(x: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * ((x - min(xs)) / (max(xs) - min(xs)) if len(xs) > 1 else 0.5))

    def up(y: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (y - low) / (high - low))

    labels: list[tuple[int, str]] = []
    for point in points:
        if not labels or across(point.x) - labels[-1][0] >= 70:
            labels.append((across(point.x), point.label))
    return {
        "title": title,
        "left": LEFT,
        "right": RIGHT,
        "dots": [(across(point.x), up(point.y), point.text) for point in points],
        "labels": labels,
        "levels": [(up(level), format(level, y_format)) for level in levels],
    }


def _round_levels(low: float, high: float) -> list[float]:
    """About five multiples of 1, 2 or 5 times a power of ten, which take in both values."""
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 5)
    return [step * number for number in range(math.floor(low / step), math.ceil(high / step) + 1)]
