"""Plots as SVG. They use no pyplot, so they need no display and keep no global state."""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle, product

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tagsuggest.evaluation.metrics import Estimate

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
MARKERS = "os^Dv"

Curves = Mapping[str, Mapping[float, float]]


def intervals(estimates: Mapping[str, Estimate], measure: str) -> str:
    """A bar for each name, the highest first, with its interval."""
    figure = Figure(figsize=(9, 0.8 + 0.28 * len(estimates)), layout="constrained")
    axes = figure.subplots()
    for name, (value, low, high) in sorted(estimates.items(), key=lambda item: item[1]):
        axes.barh(name, value, height=0.65, color=COLOURS[5])
        axes.plot([low, high], [name, name], color="black", marker="|", linewidth=1)
    _label(axes, measure, "")
    axes.margins(y=0.02)
    return _svg(figure)


def curves(panels: Sequence[tuple[str, str, Curves]], columns: int = 2, *, from_zero: bool = False) -> str:
    """A panel for each (x label, y label, curves). Every panel has the same curves, so they share a legend."""
    rows = -(-len(panels) // columns)
    legend_rows = -(-len(panels[0][2]) // 5)
    figure = Figure(figsize=(9, 3 * rows + 0.25 * legend_rows), layout="constrained")
    for place, (x_label, y_label, lines) in enumerate(panels, start=1):
        axes = figure.add_subplot(rows, columns, place)
        for (name, points), (marker, colour) in zip(lines.items(), cycle(product(MARKERS, COLOURS))):
            axes.plot(list(points), list(points.values()), label=name, color=colour, marker=marker, markersize=4)
        axes.set_xticks(sorted({x for points in lines.values() for x in points}))
        if from_zero:
            axes.set_ylim(0, axes.get_ylim()[1] * 1.1)
        axes.grid(alpha=0.25)
        _label(axes, x_label, y_label)
    figure.legend(handles=figure.axes[0].lines, loc="outside lower center", ncols=5, frameon=False)
    return _svg(figure)


def _label(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    # Text stays text, and the same plot gives the same bytes.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tagsuggest"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + text.getvalue().partition("<svg")[2]
