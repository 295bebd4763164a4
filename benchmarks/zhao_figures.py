"""Figures 4 to 8 of Zhao et al., drawn from our runs.

The relevance is the paper's own, the `cooccurrence` method. Figure 4 is time on synthetic data. Figures 5 to 8 are
nDCG and AILD on real histories, last post out, against the length of the list and the threshold τ.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.tables import print_table
from tagsuggest.engine.diversity import THRESHOLD, diversify
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import owner_id, tag_key
from tagsuggest.engine.memory import MemorySite, Sample
from tagsuggest.engine.methods import METHODS
from tagsuggest.engine.trainers import TRAINERS, Options
from tagsuggest.engine.view import Query
from tagsuggest.engine.wordnet import is_noun
from tagsuggest.evaluation import plots
from tagsuggest.evaluation.histories import from_file
from tagsuggest.evaluation.protocols import MOST_TESTS
from tagsuggest.evaluation.report import curve
from tagsuggest.evaluation.run import Plan, evaluate, named_diversifiers

SOLVERS = ("edc", "gdc")
SIZES = (500, 1000, 1500, 2000)
LENGTHS = (5, 10, 15, 20)
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
MEASURES = {"score_ndcg": "nDCG, score as gain", "ndcg": "nDCG, chosen tags", "aild": "AILD"}
TIMED_USERS = 200


def synthetic_history(nouns: list[str], users: int, tags: int) -> list[Entry]:
    """Five posts of four tags for each user, the tags drawn from a normal distribution over their numbers."""
    random = np.random.default_rng(0)
    drawn = random.normal(tags / 2, tags / 6, (users * 5, 4)).clip(0, tags - 1).astype(int)
    return [
        Entry(owner_id(post % users), f"item:{random.integers(users)}", "", "", [nouns[tag] for tag in set(row)], post)
        for post, row in enumerate(drawn.tolist())
    ]


def milliseconds(
    nouns: list[str], users: int = 1000, tags: int = 500, k: int = 10, threshold: float = THRESHOLD
) -> dict[str, float]:
    """The median CPU time of one answer, ranking included, with each solver."""
    history = synthetic_history(nouns, users, tags)
    model = TRAINERS["cooccurrence"](history, Options(), lambda done, total: None)
    site = MemorySite([Sample(entry) for entry in history], {"cooccurrence": model}.__getitem__)
    seconds: dict[str, list[float]] = {solver: [] for solver in SOLVERS}
    for post in history[:TIMED_USERS]:
        query, view = Query(post.url, "", "", (), len(history)), site.view(post.owner)
        for solver in SOLVERS[:: 1 if post.created % 2 else -1]:  # the second finds the caches warm
            start = time.thread_time()
            diversify(solver, METHODS["cooccurrence"](query, view), k, view, threshold)
            seconds[solver].append(time.thread_time() - start)
    return {solver: median(taken) * 1000 for solver, taken in seconds.items()}


def figure_4(histories: list[list[Sample]]) -> str:
    # Real nouns, because numbered tags would give a graph with no edges.
    tags = {tag_key(tag) for history in histories for sample in history for tag in sample.entry.tags}
    nouns = np.random.default_rng(0).permutation(sorted(filter(is_noun, tags))).tolist()
    axes: dict[str, tuple[Any, ...]] = {"users": SIZES, "tags": SIZES, "k": LENGTHS, "threshold": THRESHOLDS}
    panels = []
    for (varied, values), label in zip(axes.items(), ("Users", "Tags", "K", "τ"), strict=True):
        times = {value: milliseconds(nouns, **{varied: value}) for value in values}
        lines = {solver: {value: times[value][solver] for value in values} for solver in SOLVERS}
        print_table([f"ms against {label}", *values], ([solver, *line.values()] for solver, line in lines.items()))
        panels.append((label, "ms for an answer", lines))
    return plots.curves(panels, from_zero=True)


def quality(history: list[Sample], most_tests: int) -> tuple[dict[str, plots.Curves], dict[str, plots.Curves]]:
    """For each measure, the curves against K and the curves against τ."""
    plan = Plan(protocol="last-post-out", k=10, most_tests=most_tests)
    methods = ["cooccurrence", "APR", "FolkRank", "PITF"]
    by_k = evaluate(
        history,
        replace(plan, methods=methods, diversifiers=named_diversifiers("none", *SOLVERS), other_cutoffs=LENGTHS),
    )
    swept = {f"{name} {tau}": partial(diversify, name, threshold=tau) for name in SOLVERS for tau in THRESHOLDS}
    by_tau = evaluate(history, replace(plan, methods=methods[:1], diversifiers=swept, other_cutoffs=()))
    at_10 = {result.diversifier: result.by_k[10] for result in by_tau.results}
    return (
        {measure: {by_k.label(row): curve(row.by_k, measure) for row in by_k.results} for measure in MEASURES},
        {
            measure: {name: {tau: at_10[f"{name} {tau}"][measure].value for tau in THRESHOLDS} for name in SOLVERS}
            for measure in MEASURES
        },
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="the Last.fm and MovieLens histories in JSON Lines")
    parser.add_argument("--output", type=Path, default=Path("docs/images"))
    parser.add_argument("--max-tests", type=int, default=MOST_TESTS)
    options = parser.parse_args()
    histories = {path.name.partition(".")[0]: from_file(path) for path in options.files}
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "diversity-time.svg").write_text(figure_4(list(histories.values())), "utf-8")
    found = {name: quality(history, options.max_tests) for name, history in histories.items()}
    for side, (axis, file) in enumerate([("K", "diversity-length.svg"), ("τ", "diversity-threshold.svg")]):
        panels = [
            (f"{axis}, {name}", label, sides[side][measure])
            for measure, label in MEASURES.items()
            for name, sides in found.items()
        ]
        (options.output / file).write_text(plots.curves(panels, columns=len(found)), "utf-8")
        for x_label, y_label, lines in panels:
            header = [f"{y_label} against {x_label}", *next(iter(lines.values()))]
            print_table(header, ([name, *line.values()] for name, line in lines.items()))


if __name__ == "__main__":
    main()
