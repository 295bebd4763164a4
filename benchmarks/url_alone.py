"""F1@5 of the default method when it is given only the URL, beside that with the title and description too."""

import argparse
from pathlib import Path
from statistics import mean

from tqdm import tqdm

from benchmarks.tables import print_table
from tagsuggest.engine.default.examples import SHOWN, f1_of_hits
from tagsuggest.engine.keys import tag_key
from tagsuggest.engine.memory import MemorySite
from tagsuggest.engine.recommend import recommend
from tagsuggest.engine.view import Query
from tagsuggest.evaluation.histories import from_file
from tagsuggest.evaluation.protocols import replay


def measure(path: Path) -> list[float]:
    split = replay([sample for sample in from_file(path) if sample.entry.tags])
    site = MemorySite(split.past)
    bare: list[tuple[int, int]] = []
    full: list[tuple[int, int]] = []
    for sample in tqdm(split.tests, path.name, leave=False, disable=None):
        post = sample.entry
        chosen, view = set(map(tag_key, post.tags)), site.view(post.owner)
        for marks, title, description in (bare, "", ""), (full, post.title, post.description):
            query = Query(post.url, title, description, (), post.created)
            found = recommend(query, view, method="default", diversifier="default", limit=SHOWN, min_score=0)
            marks.append((sum(tag_key(one.tag) in chosen for one in found), len(chosen)))
        site.save(sample)
    return [f1_of_hits(bare), f1_of_hits(full)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="tagging histories")
    scores = {path.name.partition(".")[0]: measure(path) for path in parser.parse_args().files}
    scores["mean"] = [mean(column) for column in zip(*scores.values(), strict=True)]
    print_table(["History", "URL alone", "With its text"], [[name, *row] for name, row in scores.items()])


if __name__ == "__main__":
    main()
