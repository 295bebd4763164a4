"""Building the public index from the database until it serves, against training Omikuji on the same posts.

    python -m benchmarks.peer DATA/lobsters.jsonl.gz

Omikuji gets one thread, its Bonsai setting and tf-idf vectors of our terms. Making those vectors is not counted for it.
"""

import argparse
import io
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import omikuji
from django.core.management import call_command
from sklearn.feature_extraction.text import TfidfVectorizer

import tagsuggest
from benchmarks.example_site import example_site
from benchmarks.tables import at_least, print_table
from tagsuggest.engine.page import read_page
from tools.histories import read_history


def write_training_file(history: Path, path: Path) -> None:
    entries = read_history(history).entries
    terms = [[*read_page(entry.url, entry.title, entry.description).terms(), entry.owner] for entry in entries]
    table = TfidfVectorizer(analyzer=list).fit_transform(terms).tolil()
    labels = {tag: number for number, tag in enumerate(sorted({tag for entry in entries for tag in entry.tags}))}
    with path.open("w") as file:
        print(*table.shape, len(labels), file=file)
        for entry, columns, values in zip(entries, table.rows, table.data, strict=True):
            pairs = (f"{column}:{value:.5f}" for column, value in zip(columns, values, strict=True))
            print(",".join(str(labels[tag]) for tag in entry.tags), *pairs, file=file)


@contextmanager
def muted() -> Iterator[None]:
    """Omikuji writes a line for each post, past Python's streams."""
    kept = {stream: os.dup(stream) for stream in (1, 2)}
    with Path(os.devnull).open("w") as nowhere:
        for stream in kept:
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        for stream, copy in kept.items():
            os.dup2(copy, stream)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("history", type=Path)
    history = parser.parse_args().history
    with example_site() as folder:
        from tagsuggest.services.snapshots import publish_index

        call_command("tagsuggest_import", str(history), public=True, stdout=io.StringIO())
        started = time.process_time()
        publish_index()
        tagsuggest.suggest(None, title="The first question")
        ours = time.process_time() - started

        write_training_file(history, folder / "posts.txt")
        bonsai = omikuji.Model.default_hyper_param()
        bonsai.cluster_balanced, bonsai.cluster_k, bonsai.max_depth = False, 100, 3
        with muted():
            started = time.process_time()
            omikuji.Model.train_on_data(str(folder / "posts.txt"), bonsai, n_threads=1)
            theirs = time.process_time() - started
    print_table(("Index, CPU s", "Omikuji, CPU s", "Ratio"), [(f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}")])
    at_least("Omikuji's training ÷ building and serving the index", theirs / ours, 5)


if __name__ == "__main__":
    main()
