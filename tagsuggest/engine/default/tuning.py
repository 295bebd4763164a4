"""Tuning a shipped ranker on one site's posts."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from tagsuggest.engine.arrays import Arrays, sorted_map
from tagsuggest.engine.default.classifier import WEIGHT_STEP, classifier_terms
from tagsuggest.engine.default.examples import Example, example, f1_score, query_for, replay
from tagsuggest.engine.default.fitting import fit
from tagsuggest.engine.default.ranker import Ranker
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.page import read_page
from tagsuggest.engine.semantic.encoder import Encoder
from tagsuggest.engine.trainers import Progress

FEWEST_POSTS, MOST_POSTS = 300, 120_000
MOST_EXAMPLES, MOST_TESTED = 12_000, 1000
FEWEST_CLASSIFIED = 8000
CLASSIFIED_TAGS, CLASSIFIER_TERMS = 128, 100_000


class Trial(NamedTuple):
    """`winner` is None where nothing beats the shipped ranker."""

    winner: Ranker | None
    tuned_score: float
    serving_score: float
    tested: int


def tune(
    entries: Sequence[Entry],
    shipped: Ranker,
    serving: Ranker | None = None,
    encoder: Encoder | None = None,
    *,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
) -> Trial:
    """Learn from a replay, and compare F1@5 with the serving ranker's on the newest entries, which are held out."""

    def step(number: int) -> Progress:
        return lambda done, total: progress(number * total + done, 4 * total)

    entries = entries[-MOST_POSTS:]
    dated = count_dated(entries)
    first_tested = len(entries) - min(MOST_TESTED, dated // 6)
    asked = range(max(len(entries) - dated, first_tested - MOST_EXAMPLES), len(entries))
    # The net must learn how far to trust the classifiers on posts that they have not seen.
    classifiers = train_classifiers(entries[: asked.start], step(0))
    rng = random.Random(seed)
    learned: list[Example] = []
    tested: list[Example] = []
    for at, (entry, view) in zip(asked, replay(entries, asked, encoder), strict=True):
        if found := example(entry, query_for(entry, rng if at < first_tested else None), view, classifiers):
            (learned if at < first_tested else tested).append(found)
        step(1)(at - asked.start, len(asked))

    can_learn = any(found.picked.any() for found in learned)
    tuned = fit(learned, start=shipped, epochs=5, rate=1e-3, seed=seed, progress=step(2)) if can_learn else shipped
    tuned_score, serving_score = f1_score(tuned, tested), f1_score(serving or shipped, tested)
    winner = tuned if tuned_score > serving_score else serving
    if winner and classifiers:
        winner = Ranker(winner.arrays | train_classifiers(entries, step(3)))
    return Trial(winner, tuned_score, serving_score, len(tested))


def count_dated(entries: Sequence[Entry]) -> int:
    """Only these become examples. The others come first, in an order that would teach false habits."""
    return sum(entry.created > 0 for entry in entries)


def train_classifiers(entries: Sequence[Entry], progress: Progress) -> Arrays:
    """The arrays that `classify` reads, or none for a small site. Row and column 0 stand for the unknown."""
    if len(entries) < FEWEST_CLASSIFIED:
        return {}
    tags_of = [{tag_id(tag) for tag in entry.tags} for entry in entries]
    uses = Counter(tag for tags in tags_of for tag in sorted(tags))
    tags = [tag for tag, count in uses.most_common(CLASSIFIED_TAGS) if 20 <= count < len(entries)]
    posts = [classifier_terms(read_page(entry.url, entry.title, entry.description), entry.owner) for entry in entries]
    counts = Counter(term for terms in posts for term in terms)
    terms = [term for term, count in counts.most_common(CLASSIFIER_TERMS) if count > 1]
    if not tags or not terms:
        return {}
    vectorizer = TfidfVectorizer(analyzer=list, lowercase=False, vocabulary=terms)
    table = vectorizer.fit_transform(posts)
    newer_counts_more = np.linspace(0.2, 1.5, len(entries))
    weights, biases = np.zeros((len(terms) + 1, len(tags) + 1), np.int8), np.zeros(len(tags) + 1, np.float32)
    for column, tag in enumerate(tags, 1):
        svm = LinearSVC(C=0.3, tol=0.3, dual=True, random_state=0)
        svm.fit(table, np.array([tag in on_post for on_post in tags_of]), newer_counts_more)
        weights[1:, column] = np.rint(svm.coef_[0] * vectorizer.idf_ / WEIGHT_STEP).clip(-127, 127)
        biases[column] = svm.intercept_[0]
        progress(column, len(tags))
    return {
        **sorted_map("classifier_terms", np.array(terms)),
        **sorted_map("classifier_tags", np.array(tags)),
        "classifier_idf": np.array([0, *vectorizer.idf_], np.float32),
        "classifier_weights": weights,
        "classifier_biases": biases,
    }
