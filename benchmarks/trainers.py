"""Each trainer's CPU time, model size and the peak memory, on generated posts by 50,000 users."""

import argparse
import resource
import time

from benchmarks.importing import bookmarks
from benchmarks.tables import print_table
from tagsuggest.engine.document import Entry
from tagsuggest.engine.trainers import TRAINERS, Options


def peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6  # Linux counts in KiB


def measure(name: str, entries: list[Entry], options: Options) -> list[object]:
    start = time.process_time()
    model = TRAINERS[name](entries, options, lambda done, total: None)
    size = sum(values.nbytes for values in model.values()) // 10**6
    return [name, round(time.process_time() - start), size, peak_mb()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--sweeps", type=int, default=Options.sweeps)
    arguments = parser.parse_args()
    entries = [
        Entry(number % 50_000, record.url, record.title, record.description, record.tags, number)
        for number, record in enumerate(bookmarks(arguments.posts))
    ]
    print(f"The posts alone: {peak_mb()} MB")
    rows = (measure(name, entries, Options(sweeps=arguments.sweeps)) for name in TRAINERS)
    print_table(["Part", "CPU s", "Model MB", "Peak MB so far"], rows)


if __name__ == "__main__":
    main()
