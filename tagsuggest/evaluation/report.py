"""An evaluation as one HTML file that loads nothing else."""

from pathlib import Path

from django.template import Engine

from tagsuggest.evaluation import plots
from tagsuggest.evaluation.metrics import LABELS
from tagsuggest.evaluation.results import Evaluation, Summary

PLOTTED = ("precision", "recall", "hit_rate", "f1", "ndcg", "aild")


def as_html(evaluation: Evaluation, source: str) -> str:
    context = {"evaluation": evaluation, "source": source}
    if results := {evaluation.label(result): result.by_k for result in evaluation.results}:
        f1 = {name: by_k[evaluation.k]["f1"] for name, by_k in results.items()}
        panels = [
            ("Length of list", LABELS[measure], {name: curve(by_k, measure) for name, by_k in results.items()})
            for measure in PLOTTED
        ]
        context |= {"f1_plot": plots.intervals(f1, f"F1@{evaluation.k}"), "curves_plot": plots.curves(panels)}
    # An engine of its own, because a host need not have set up templates.
    return Engine(dirs=[str(Path(__file__).parent / "templates")]).render_to_string("report.html", context)


def curve(by_k: dict[int, Summary], measure: str) -> dict[float, float]:
    return {k: summary[measure].value for k, summary in by_k.items() if measure in summary}
