"""Every method and baseline on every history, under replay: one table of F1@5, and Jin et al.'s Table 2.

Results are kept in a folder, so `--method default` measures one row again and prints the whole table.
"""

import argparse
import json
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.tables import print_table
from tagsuggest.engine.methods import METHODS
from tagsuggest.engine.trainers import Options
from tagsuggest.evaluation.contestants import BASELINES
from tagsuggest.evaluation.histories import from_file
from tagsuggest.evaluation.protocols import MOST_TESTS
from tagsuggest.evaluation.run import Plan, evaluate, named_diversifiers

EVERY_METHOD = [*METHODS, *BASELINES]
JIN_CUTOFFS = ("2", "4", "6", "8", "10")


def results_on(path: Path, options: argparse.Namespace) -> dict[str, Any]:
    """Each method's measures at each length of list: those asked for or missing afresh, the others as kept."""
    store = options.results / f"{path.name}.{options.max_tests}-tests.{options.sweeps}-sweeps.json"
    kept: dict[str, Any] = json.loads(store.read_text()) if store.exists() else {}
    if methods := options.method or [name for name in EVERY_METHOD if name not in kept]:
        training = Options(sweeps=options.sweeps)
        plan = Plan(methods, named_diversifiers("none"), most_tests=options.max_tests, training=training)
        evaluation = json.loads(evaluate(from_file(path), plan).as_json())
        kept |= {result["method"]: result["by_k"] for result in evaluation["results"]}
        store.write_text(json.dumps(kept))
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="histories in JSON Lines")
    parser.add_argument("--results", type=Path, required=True, help="the folder that keeps the results")
    parser.add_argument("--method", action="append", choices=EVERY_METHOD, help="measure only this one, afresh")
    parser.add_argument("--max-tests", type=int, default=MOST_TESTS)
    parser.add_argument("--sweeps", type=int, default=Options.sweeps)
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    results = {path.name.partition(".")[0]: results_on(path, options) for path in options.files}
    complete = [name for name in EVERY_METHOD if all(name in found for found in results.values())]

    def values(method: str, measure: str, k: str) -> list[float]:
        return [float(found[method][k][measure]["value"]) for found in results.values()]

    print_table(
        ["F1@5", *results, "Mean"],
        ([name, *values(name, "f1", "5"), mean(values(name, "f1", "5"))] for name in complete),
    )
    columns = [(measure, k) for measure in ("precision", "hit_rate") for k in JIN_CUTOFFS]
    print_table(
        ["Mean over histories", *(f"{measure[0].upper()}@{k}" for measure, k in columns)],
        ([name, *(mean(values(name, *column)) for column in columns)] for name in complete if name in METHODS),
    )


if __name__ == "__main__":
    main()
