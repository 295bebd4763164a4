"""Table 5 of Zhao et al.: four WordNet measures against Miller and Charles's (1991) ratings of 30 pairs of nouns.

Needs NLTK and Debian's WordNet. Resnik's and Lin's measures use WordNet's own sense counts, plus one.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from statistics import correlation

from benchmarks.tables import print_table
from tagsuggest.engine.wordnet import noun_similarity

# The mean of 38 people's ratings, from 0 to 4.
RATINGS = {
    ("car", "automobile"): 3.92,
    ("gem", "jewel"): 3.84,
    ("journey", "voyage"): 3.84,
    ("boy", "lad"): 3.76,
    ("coast", "shore"): 3.70,
    ("asylum", "madhouse"): 3.61,
    ("magician", "wizard"): 3.50,
    ("midday", "noon"): 3.42,
    ("furnace", "stove"): 3.11,
    ("food", "fruit"): 3.08,
    ("bird", "cock"): 3.05,
    ("bird", "crane"): 2.97,
    ("tool", "implement"): 2.95,
    ("brother", "monk"): 2.82,
    ("crane", "implement"): 1.68,
    ("lad", "brother"): 1.66,
    ("journey", "car"): 1.16,
    ("monk", "oracle"): 1.10,
    ("cemetery", "woodland"): 0.95,
    ("food", "rooster"): 0.89,
    ("coast", "hill"): 0.87,
    ("forest", "graveyard"): 0.84,
    ("shore", "woodland"): 0.63,
    ("monk", "slave"): 0.55,
    ("coast", "forest"): 0.42,
    ("lad", "wizard"): 0.42,
    ("chord", "smile"): 0.13,
    ("glass", "magician"): 0.11,
    ("noon", "string"): 0.08,
    ("rooster", "voyage"): 0.08,
}


def nltk_columns() -> dict[str, list[float]]:
    # Imported here, so that the tests can read the ratings without NLTK.
    from tools.build_wordnet import ancestors_of, open_wordnet

    with open_wordnet() as reader:
        frequency: dict[int, float] = defaultdict(float)
        for synset in reader.all_synsets("n"):
            uses = 1 + sum(lemma.count() for lemma in synset.lemmas())
            frequency[0] += uses  # NLTK keeps the total under offset 0
            for ancestor in ancestors_of(synset):
                frequency[ancestor.offset()] += uses

        def column(measure: Callable[..., float], *counts: object) -> list[float]:
            senses = [product(reader.synsets(first, "n"), reader.synsets(second, "n")) for first, second in RATINGS]
            return [max(measure(ours, theirs, *counts) for ours, theirs in pairs) for pairs in senses]

        return {
            "Wu-Palmer": column(reader.wup_similarity),
            "Resnik": column(reader.res_similarity, {"n": frequency}),
            "Lin": column(reader.lin_similarity, {"n": frequency}),
        }


def main() -> None:
    people = list(RATINGS.values())
    columns = {"People": people, **nltk_columns(), "Eq. 5": [noun_similarity(*pair) for pair in RATINGS]}
    rows = [
        [", ".join(pair), *(f"{abs(value):.2f}" for value in values)]
        for pair, *values in zip(RATINGS, *columns.values(), strict=True)
    ]
    correlations = ["**Correlation**", *(correlation(people, values) for values in columns.values())]
    print_table(["Pair", *columns], [*rows, correlations])


if __name__ == "__main__":
    main()
