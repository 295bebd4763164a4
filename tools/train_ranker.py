"""Train a ranker that the wheel ships.

    python -m tools.train_ranker DATA/*.jsonl.gz [--encoder Xenova/all-MiniLM-L6-v2]

Each file is a history in the native format, in time order. No post of any file's test span is learned from.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from tqdm import tqdm

from tagsuggest.engine.default.examples import Example, example, query_for, replay
from tagsuggest.engine.default.fitting import fit
from tagsuggest.engine.default.ranker import shipped_path
from tagsuggest.engine.packing import pack
from tagsuggest.engine.semantic.encoder import Encoder, fetch_encoder
from tools.histories import History, read_history
from tools.training_sets import author, situations

EPOCHS = 10


def training_examples(
    histories: Sequence[History], encoder: Encoder | None = None
) -> Iterator[tuple[str, int, Example]]:
    """Each with the name of its history and its post's `author`."""
    rng = random.Random(0)
    for name, entries, asked, learning, private in tqdm(list(situations(histories, rng)), "Replaying", disable=None):
        for entry, view in replay(entries, asked, encoder, learning=learning, private=private):
            if found := example(entry, query_for(entry, rng), view):
                yield name, author(entry), found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--encoder", help="train the semantic ranker, with this encoder")
    options = parser.parse_args()
    encoder = Encoder(fetch_encoder(options.encoder)) if options.encoder else None
    if encoder:
        encoder.encode = cache(encoder.encode)
    histories = [read_history(path) for path in sorted(options.files)]
    examples = [found for _, _, found in training_examples(histories, encoder)]
    with tqdm(desc="Fitting", total=1, bar_format="{l_bar}{bar}| {remaining}", disable=None) as bar:
        ranker = fit(examples, epochs=EPOCHS, progress=lambda done, total: bar.update(done / total - bar.n))
    path = shipped_path("semantic ranker" if encoder else "ranker")
    path.write_bytes(pack(ranker.arrays))
    print(f"Wrote {path.name}, from {len(examples):,} examples.")


if __name__ == "__main__":
    main()
