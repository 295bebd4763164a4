"""What each diversifier does to the default method's lists under replay, and how long it takes."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mean, median

from benchmarks.tables import print_table
from tagsuggest.engine.diversity import CANDIDATES_PER_PLACE, DIVERSIFIERS, diversify
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.text import twin_key
from tagsuggest.engine.view import View
from tagsuggest.evaluation.histories import from_file
from tagsuggest.evaluation.protocols import MOST_TESTS
from tagsuggest.evaluation.run import Plan, evaluate


class Watched:
    """A diversifier that notes its own CPU time, and whether each list holds twins, for each length of list."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.seconds: dict[int, list[float]] = defaultdict(list)
        self.has_twins: dict[int, list[bool]] = defaultdict(list)

    def __call__(self, ranked: Iterator[Suggestion], limit: int, view: View) -> list[Suggestion]:
        candidates = iter(list(islice(ranked, limit * CANDIDATES_PER_PLACE)))  # so that ranking is not timed
        start = time.thread_time()
        found = diversify(self.name, candidates, limit, view)
        self.seconds[limit].append(time.thread_time() - start)
        self.has_twins[limit].append(len({twin_key(suggestion.tag) for suggestion in found}) < len(found))
        return found


def rows_for(path: Path, options: argparse.Namespace) -> Iterator[list[object]]:
    history = path.name.partition(".")[0]
    watched = {name: Watched(name) for name in ("none", *(options.diversify or DIVERSIFIERS))}
    plan = Plan(["default", *options.baseline], watched, other_cutoffs=[10], most_tests=options.max_tests)
    results = evaluate(from_file(path), plan).results
    undiversified = results[0].by_k[5]["f1"].value
    for result in results:
        f1, distances = result.by_k[5]["f1"].value, [result.by_k[k]["aild"].value for k in (5, 10)]
        if result.method != "default":
            yield [f"{history}, {result.method}", f1, *distances, *[""] * 4]
            continue
        watch = watched[result.diversifier]
        yield [
            f"{history}, {result.diversifier}",
            f1,
            *distances,
            f"{f1 / undiversified:.1%}",
            f"{mean(watch.has_twins[5]):.1%}",
            *(f"{median(watch.seconds[k]) * 1e6:.0f}" for k in (5, 10)),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="histories in JSON Lines")
    parser.add_argument("--diversify", action="append", choices=DIVERSIFIERS, help="default: each of them")
    parser.add_argument("--baseline", action="append", default=[], help="one to compare with, such as FolkRank")
    parser.add_argument("--max-tests", type=int, default=MOST_TESTS)
    options = parser.parse_args()
    print_table(
        ["History, list", "F1@5", "AILD@5", "AILD@10", "F1 kept", "Lists with twins", "µs, K = 5", "µs, K = 10"],
        (row for path in options.files for row in rows_for(path, options)),
    )


if __name__ == "__main__":
    main()
