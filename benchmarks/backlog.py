"""Hide the tags of the last fifth of each one-person history, run `tagsuggest_backlog --apply`, and judge the result.

With --choose the last fifth is dropped. The second, third and fourth are hidden in turn, to compare thresholds.
"""

import argparse
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.auth import get_user_model
from django.core.management import call_command

from benchmarks.example_site import example_site
from benchmarks.tables import at_least, print_table
from tagsuggest.engine.keys import tag_id

THRESHOLDS = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9)
Truth = dict[int, set[int]]  # by post id, the ids of the tags that the person chose


class Score(NamedTuple):
    bookmarks: int
    tagged: int
    applied: int
    right: int

    @classmethod
    def of(cls, applied: Mapping[int, Sequence[int]], truth: Truth) -> "Score":
        right = sum(tag in truth[post] for post, tags in applied.items() for tag in tags)
        return cls(len(truth), sum(map(bool, applied.values())), sum(map(len, applied.values())), right)

    def cells(self) -> list[object]:
        return [self.bookmarks, self.applied, self.right / max(self.applied, 1), self.tagged / self.bookmarks]


def load(file: Path, fifths: int) -> tuple[Any, Truth]:
    """Save that many fifths of the history for a new user, privately, the last of them without its tags."""
    from tagsuggest.evaluation.histories import from_file
    from tagsuggest.services.drafts import Draft
    from tagsuggest.services.posts import save_drafts
    from tagsuggest.services.snapshots import publish_index

    user = get_user_model().objects.create(username=f"{file.name.partition('.')[0]}, {fifths} fifths")
    entries = [sample.entry for sample in from_file(file)]
    known, end = len(entries) * (fifths - 1) // 5, len(entries) * fifths // 5
    drafts, hidden = {}, {}
    for place, entry in enumerate(entries[:end]):
        tags, created = entry.tags if place < known else (), datetime.fromtimestamp(entry.created, UTC)
        draft = Draft(user.pk, entry.url, entry.title, entry.description, tags, created=created)
        if draft.source not in drafts:
            drafts[draft.source] = draft
            if place >= known:
                hidden[draft.source] = set(map(tag_id, entry.tags))
    ids = save_drafts(drafts.values())
    publish_index()  # as an import does
    return user, {ids[source]: tags for source, tags in hidden.items()}


def choose(files: list[Path]) -> None:
    from tagsuggest.services.backlog.proposing import propose

    truth = {post: tags for file in files for fifths in (2, 3, 4) for post, tags in load(file, fifths)[1].items()}
    proposed = {post.pk: found for post, found in propose(sorted(truth), min(THRESHOLDS))}
    rows = []
    for threshold in THRESHOLDS:
        sure = {pk: [tag_id(one.tag) for one in found if one.score >= threshold] for pk, found in proposed.items()}
        rows.append([str(threshold), *Score.of(sure, truth).cells()])
    print_table(["Threshold", "Bookmarks", "Tags applied", "Precision", "Coverage"], rows)


def report(files: list[Path]) -> None:
    from tagsuggest.models import PostTag

    results = {}
    for file in files:
        user, truth = load(file, fifths=5)
        started = time.process_time()
        call_command("tagsuggest_backlog", user=user.username, apply=True, verbosity=0)
        seconds = time.process_time() - started
        applied: dict[int, list[int]] = {post: [] for post in truth}
        for post, tag in PostTag.objects.filter(post__owner=user, chosen=False).values_list("post", "tag"):
            applied[post].append(tag)
        results[file.name.partition(".")[0]] = (Score.of(applied, truth), seconds)
    scores, times = zip(*results.values(), strict=True)
    results["pooled"] = (Score(*map(sum, zip(*scores, strict=True))), sum(times))
    print_table(
        ["History", "Bookmarks", "Tags applied", "Precision", "Coverage", "Bookmarks per CPU second"],
        [[name, *score.cells(), round(score.bookmarks / seconds)] for name, (score, seconds) in results.items()],
    )
    pooled, seconds = results["pooled"]
    at_least("Backlog, precision", pooled.right / pooled.applied, 0.8)
    at_least("Backlog, coverage", pooled.tagged / pooled.bookmarks, 1 / 3)
    at_least("Backlog, bookmarks a second", pooled.bookmarks / seconds, 500)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="bookmark files, one for each person")
    parser.add_argument("--choose", action="store_true")
    options = parser.parse_args()
    with example_site():
        (choose if options.choose else report)(options.files)


if __name__ == "__main__":
    main()
