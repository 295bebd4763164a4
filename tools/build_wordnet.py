"""Build the shipped table of WordNet nouns.

Needs NLTK and Debian's `wordnet-base` and `wordnet-sense-index`. Run `python -m tools.build_wordnet`.
"""

import argparse
import shutil
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader
from safetensors.numpy import save_file
from tqdm import tqdm

from tagsuggest.engine.wordnet import TABLE_PATH, word_id

DEBIAN_WORDNET = Path("/usr/share/wordnet")
LEXICOGRAPHER_FILES = 45


class Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to NLTK's own copy of WordNet, which would have to be downloaded."""


@contextmanager
def open_wordnet(source: Path = DEBIAN_WORDNET) -> Iterator[Reader]:
    """NLTK's reader, on a copy that has the `lexnames` file which it needs and Debian leaves out."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(source, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("bin", "pixmaps", "wnres"))
        Path(folder, "lexnames").write_text("".join(f"{n} file{n} 0\n" for n in range(LEXICOGRAPHER_FILES)))
        nltk.data.path.append(folder)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The multilingual functions")
                reader = Reader(folder, None)
            yield reader
        finally:
            nltk.data.path.remove(folder)


def parents_of(synset: Synset) -> list[Synset]:
    return sorted(synset.hypernyms() + synset.instance_hypernyms())


def ancestors_of(synset: Synset) -> set[Synset]:
    return {synset}.union(*map(ancestors_of, parents_of(synset)))


def senses_by_word(reader: Reader) -> dict[int, list[Synset]]:
    senses: dict[int, list[Synset]] = {}
    # `hot dog` and `hot-dog` are one word to us, so their senses are joined.
    for name in sorted(reader.all_lemma_names("n"), key=lambda name: ("-" in name, name)):
        known = senses.setdefault(word_id(name), [])
        for synset in reader.synsets(name, "n"):
            if name in map(str.lower, synset.lemma_names()) and synset not in known:
                known.append(synset)
    with reader.open("noun.exc") as irregular_plurals:
        for plural, singular, *_ in map(str.split, irregular_plurals):
            if word_id(singular) in senses:
                senses.setdefault(word_id(plural), senses[word_id(singular)])
    return senses


def build_table(reader: Reader) -> dict[str, np.ndarray]:
    nouns = list(tqdm(reader.all_synsets("n"), desc="Reading nouns", unit=" senses"))
    number = {synset: position for position, synset in enumerate(nouns)}
    hyponyms = Counter(ancestor for synset in nouns for ancestor in ancestors_of(synset))
    meanings = [(word, number[sense]) for word, senses in sorted(senses_by_word(reader).items()) for sense in senses]
    kinds = [(number[synset], number[parent]) for synset in nouns for parent in parents_of(synset)]
    return {
        "words": np.array([word for word, _ in meanings], np.uint64),
        "senses": np.array([sense for _, sense in meanings], np.uint32),
        "children": np.array([child for child, _ in kinds], np.uint32),
        "parents": np.array([parent for _, parent in kinds], np.uint32),
        "hyponym_counts": np.array([hyponyms[synset] for synset in nouns], np.uint32),
    }


def licence_notice(source: Path) -> str:
    """Princeton's notice, which heads each data file as indented, numbered lines."""
    with (source / "data.noun").open() as lines:
        return "".join(line.strip().partition(" ")[2] + "\n" for line in lines if line.startswith(" "))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, default=DEBIAN_WORDNET, help="the folder of WordNet 3.0's files")
    source = parser.parse_args().source
    with open_wordnet(source) as reader:
        save_file(build_table(reader), TABLE_PATH)
    TABLE_PATH.with_name("WORDNET-LICENSE").write_text(licence_notice(source))
    print(f"Wrote {TABLE_PATH} ({TABLE_PATH.stat().st_size:,} bytes)")


if __name__ == "__main__":
    main()
