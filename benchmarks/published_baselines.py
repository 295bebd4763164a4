"""Our baselines on Last.fm (HetRec 2011), last post out, beside those of Kowald and Lex (RecSys 2015).

The data's times are rounded to the month, so a user's "last" post depends on how ties are broken. The second run
breaks them at random, and its last column leaves out users whose only post is the test.
"""

import argparse
import random
from pathlib import Path
from statistics import fmean, harmonic_mean

from benchmarks.tables import print_table
from tagsuggest.evaluation.histories import from_file, in_time_order
from tagsuggest.evaluation.results import Evaluation, Result
from tagsuggest.evaluation.run import HISTORY_GROUPS, Plan, evaluate

# Theirs for BLL has an associative component (BLL_AC+MP_r), which BLL+MP_r lacks.
PUBLISHED = {"MP_r": 0.199, "MP_ur": 0.258, "BLL+MP_r": 0.283, "FolkRank": 0.270, "PITF": 0.276}


def f1_of_users_with_history(evaluation: Evaluation, result: Result) -> float:
    sizes = {group: posts for group, posts in evaluation.groups.items() if HISTORY_GROUPS.get(group)}
    return harmonic_mean(
        fmean([result.by_group[group][measure].value for group in sizes], list(sizes.values()))
        for measure in ("precision", "recall")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="the Last.fm history in JSON Lines")
    history = from_file(parser.parse_args().file)
    plan = Plan([*PUBLISHED, "default"], protocol="last-post-out", other_cutoffs=())
    in_file_order = evaluate(history, plan)
    shuffled = evaluate(in_time_order(random.Random(0).sample(history, len(history))), plan)
    print_table(
        ["F1@5", "Published", "Ties in file order", "Ties at random", "And only users with a history"],
        (
            [
                first.method,
                PUBLISHED.get(first.method, ""),
                first.by_k[5]["f1"].value,
                second.by_k[5]["f1"].value,
                f1_of_users_with_history(shuffled, second),
            ]
            for first, second in zip(in_file_order.results, shuffled.results, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
