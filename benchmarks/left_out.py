"""How the ranker does on a history that it was not trained on.

    python -m benchmarks.left_out DATA/*.jsonl.gz [--share 0.3]

For each history, a ranker is trained without the posts of any of its users, in any file. It is then measured on that
history's test posts, and on those with one tag given. One person's history is also measured on its first 50 posts as a
new user's, and kept private on a site where a stranger has shared some posts.
"""

import argparse
import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table
from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.default.examples import SHOWN, f1_of_hits, query_for, replay
from tagsuggest.engine.default.fitting import fit
from tagsuggest.engine.default.ranker import shipped_ranker
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import tag_key
from tagsuggest.engine.memory import Sample
from tagsuggest.engine.recommend import recommend
from tagsuggest.engine.trainers import TRAINERS, Options
from tagsuggest.engine.view import View, no_model
from tagsuggest.evaluation.contestants import BaselineContestant, Numbering
from tagsuggest.evaluation.protocols import Split
from tools.histories import History, read_history
from tools.train_ranker import EPOCHS, training_examples
from tools.training_sets import SHORT, author

HEADER = (
    *("Left out", "F1@5", "Calibration error", "One tag given", "cooccurrence"),
    *("New user", "BLL+MP_r", "wLM", "Beside a stranger"),
)
STRANGERS_POSTS = 20
Outcome = tuple[Sequence[tuple[str, float]], Sequence[str]]  # the tags offered with their scores, and the right ones


def f1(outcomes: Iterable[Outcome]) -> float:
    return f1_of_hits(
        (len({tag for tag, _ in offered} & set(map(tag_key, right))), len(right)) for offered, right in outcomes
    )


def calibration_error(outcomes: Iterable[Outcome]) -> float:
    """The expected calibration error of the suggestions that score 0.2 or more, in bins of 0.1."""
    shown = [
        (score, tag in map(tag_key, right)) for offered, right in outcomes for tag, score in offered if score >= 0.2
    ]
    scores, picked = np.transpose(shown)
    return float(np.abs(np.bincount((scores * 10).astype(int), scores - picked)).sum() / len(scores))


def ask(entry: Entry, view: View, method: str = "default", given: Sequence[str] = ()) -> Outcome:
    found = recommend(query_for(entry)._replace(tags=given), view, method=method, limit=SHOWN)
    return [(tag_key(offer.tag), offer.score) for offer in found], [tag for tag in entry.tags if tag not in given]


def served(
    entries: Sequence[Entry], span: range, parts: dict[str, Arrays], private: Collection[int] = ()
) -> Iterator[tuple[Entry, View]]:
    for entry, view in replay(entries, span, private=private):
        view.model = lambda name: parts.get(name) or no_model(name)
        yield entry, view


def measure(history: History, ranker: Arrays, strangers: Sequence[Entry]) -> list[object]:
    entries, rng = history.entries, random.Random(0)
    parts = {
        "ranker": ranker,
        "cooccurrence": TRAINERS["cooccurrence"](entries[: history.cut], Options(), lambda *_: None),
    }
    plain, steered, rival = [], [], []
    for entry, view in served(entries, range(history.cut, len(entries)), parts):
        plain.append(ask(entry, view))
        if len(set(map(tag_key, entry.tags))) > 1:
            given = [rng.choice(entry.tags)]
            steered.append(ask(entry, view, given=given))
            rival.append(ask(entry, view, "cooccurrence", given))
    row = [history.name, f1(plain), calibration_error(plain), f1(steered), f1(rival)]
    if len({entry.owner for entry in entries}) > 1:
        return row + [""] * 4
    site = [*strangers, *entries]
    private = range(len(strangers), len(site))
    beside = f1(ask(entry, view) for entry, view in served(site, private[history.cut :], parts, private))
    return [*row, *new_user(entries[:SHORT], ranker), beside]


def new_user(entries: Sequence[Entry], ranker: Arrays) -> list[object]:
    baseline = BaselineContestant("BLL+MP_r", Numbering(Split([], [Sample(entry) for entry in entries], True)), 0)
    outcomes = []
    for entry, view in served(entries, range(len(entries)), {"ranker": ranker}):
        [answer] = baseline.answers(entry, view, [SHOWN])
        outcomes.append((ask(entry, view), (answer.offered, entry.tags), ask(entry, view, "wLM")))
        baseline.learn(entry)
    return [f1(of_method) for of_method in zip(*outcomes, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--share", type=float, default=1, help="train on this share of the examples, to save time")
    options = parser.parse_args()
    histories = [read_history(path) for path in sorted(options.files)]
    rng = random.Random(0)
    examples = [found for found in training_examples(histories) if rng.random() < options.share]

    def row(history: History) -> list[object]:
        users = {author(entry) for entry in history.entries}
        ranker = fit([found for _, user, found in examples if user not in users], epochs=EPOCHS)
        others = (entry for other in histories for entry in other.entries if author(entry) not in users)
        strangers = list(islice(others, STRANGERS_POSTS))
        return measure(history, ranker.arrays | {"origin": shipped_ranker().arrays["origin"]}, strangers)

    print_table(HEADER, map(row, histories))


if __name__ == "__main__":
    main()
