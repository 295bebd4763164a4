import math
import random
from pathlib import Path
from statistics import correlation

import pytest

from benchmarks.miller_charles import RATINGS
from tagsuggest.engine import wordnet


def test_eq_5_agrees_with_miller_and_charles():
    assert len(RATINGS) == 30
    assert correlation(list(RATINGS.values()), [wordnet.noun_similarity(*pair) for pair in RATINGS]) >= 0.84


def test_eq_5_by_hand():
    # Each has one sense. A poodle has four kinds, a corgi two, and they meet at the dog, with 189 below it.
    def content(hyponyms):
        return 1 - math.log(hyponyms) / math.log(82_115)

    assert wordnet.noun_similarity("poodle", "corgi") == pytest.approx(content(190) / min(content(5), content(3)))


@pytest.mark.parametrize("pair", [("car", "automobile"), ("software", "linux"), ("linux", "software")])
def test_synonyms_and_ancestors_score_one(pair):
    assert wordnet.noun_similarity(*pair) == 1


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ("Movies", "movie"),
        ("mice", "mouse"),
        ("libraries", "library"),
        ("science-fiction", "science fiction"),
        ("Science_Fiction", "science fiction"),
    ],
)
def test_case_number_and_separators_do_not_matter(written, listed):
    assert wordnet.senses(written) == wordnet.senses(listed) != ()


@pytest.mark.parametrize("word", ["", "kubernetes", "c++", "css", "ios", "料理", "quickly", "\ud800"])
def test_what_is_no_noun_resembles_nothing(word):
    assert not wordnet.is_noun(word)
    assert not wordnet.are_synonyms(word, word)
    assert wordnet.noun_similarity(word, "car") == 0


def test_synonyms_share_their_first_sense_not_just_any():
    assert wordnet.are_synonyms("films", "movie")
    assert not wordnet.are_synonyms("car", "machine")
    assert not wordnet.are_synonyms("jazz", "blues")


def test_the_table_ships_with_princetons_notice():
    assert "Copyright 2006 by Princeton University" in wordnet.TABLE_PATH.with_name("WORDNET-LICENSE").read_text()


@pytest.mark.slow
def test_samples_of_the_table_match_nltk():
    pytest.importorskip("nltk")
    if not Path("/usr/share/wordnet/index.sense").exists():
        pytest.skip("needs Debian's wordnet-base and wordnet-sense-index")
    from tools.build_wordnet import open_wordnet

    def content(synset):
        below = set(synset.closure(lambda kind: kind.hyponyms() + kind.instance_hyponyms()))
        return 1 - math.log(len(below) + 1) / math.log(82_115)

    def eq_5(first, second):
        deepest = max(first.common_hypernyms(second), key=lambda ancestor: len(set(ancestor.closure(above))))
        return content(deepest) / min(content(first), content(second))

    def above(synset):
        return synset.hypernyms() + synset.instance_hypernyms()

    with open_wordnet() as reader:
        for word in random.Random(0).sample(sorted(filter(str.isalpha, reader.all_lemma_names("n"))), 200):
            synsets = [synset for synset in reader.synsets(word, "n") if word in map(str.lower, synset.lemma_names())]
            synsets = list(dict.fromkeys(synsets))
            senses = wordnet.senses(word)
            assert list(map(wordnet.information_content, senses)) == pytest.approx(list(map(content, synsets))), word
            assert len(wordnet.ancestors(senses[0])) == 1 + len(set(synsets[0].closure(above))), word
        for pair in [("violin", "trumpet"), ("oak", "birch"), ("bicycle", "truck")]:
            ours, theirs = (reader.synsets(word, "n") for word in pair)
            alike = [(first, second) for first in ours for second in theirs if first.lexname() == second.lexname()]
            assert wordnet.noun_similarity(*pair) == pytest.approx(max(eq_5(*senses) for senses in alike))
