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


def rows_for(path: Path, names: list[str], most_tests: int) -> Iterator[list[object]]:
    watched = {name: Watched(name) for name in ("none", *names)}
    plan = Plan(["default"], watched, other_cutoffs=[10], most_tests=most_tests)
    results = evaluate(from_file(path), plan).results
    undiversified = results[0].by_k[5]["f1"].value
    for result in results:
        measures, watch = result.by_k[5], watched[result.diversifier]
        yield [
            f"{path.name.partition('.')[0]}, {result.diversifier}",
            measures["f1"].value,
            f"{measures['f1'].value / undiversified:.1%}",
            f"{mean(watch.has_twins[5]):.1%}",
            measures["aild"].value,
            *(f"{median(watch.seconds[k]) * 1e6:.0f}" for k in (5, 10)),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="histories in JSON Lines")
    parser.add_argument("--diversify", action="append", choices=DIVERSIFIERS, help="default: each of them")
    parser.add_argument("--max-tests", type=int, default=MOST_TESTS)
    options = parser.parse_args()
    print_table(
        ["History, diversifier", "F1@5", "F1 kept", "Lists with twins", "AILD@5", "µs at K = 5", "µs at K = 10"],
        (row for path in options.files for row in rows_for(path, options.diversify or DIVERSIFIERS, options.max_tests)),
    )


if __name__ == "__main__":
    main()
