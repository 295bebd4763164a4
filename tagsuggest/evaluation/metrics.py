"""The measures of one list of suggestions, and their averages with bootstrap intervals."""

import math
from collections.abc import Callable, Sequence, Set
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
CONFIDENCE = 95

LABELS = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "hit_rate": "Hit rate",
    "ndcg": "nDCG",
    "score_ndcg": "Score nDCG",
    "aild": "AILD",
}


class Marks(NamedTuple):
    """How one list did. A measure that is undefined for the list is NaN, and stays out of the average."""

    precision: float
    recall: float
    hit_rate: float
    ndcg: float
    score_ndcg: float
    aild: float


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def mark(
    offered: Sequence[tuple[str, float]],
    best_scores: Sequence[float],
    chosen: Set[str],
    k: int,
    similarity: Callable[[str, str], float],
) -> Marks:
    """Mark up to k scored tags. `best_scores` are the method's k highest, before diversifying."""
    hits = [tag in chosen for tag, _ in offered]
    return Marks(
        precision=sum(hits) / k,
        recall=sum(hits) / len(chosen),
        hit_rate=float(any(hits)),
        ndcg=ndcg(hits, [1] * min(len(chosen), k)),
        score_ndcg=ndcg([score for _, score in offered], best_scores),
        aild=aild([tag for tag, _ in offered], similarity),
    )


def dcg(gains: Sequence[float]) -> float:
    """Zhao et al., Eq. 16."""
    return sum(gain / math.log2(place + 1) for place, gain in enumerate(gains, start=1))


def ndcg(gains: Sequence[float], ideal_gains: Sequence[float]) -> float:
    """Eq. 15."""
    ideal = dcg(ideal_gains)
    return dcg(gains) / ideal if ideal else math.nan


def aild(tags: Sequence[str], similarity: Callable[[str, str], float]) -> float:
    """Eq. 17, the mean distance between two tags of a list. Eq. 9, the diversity, is the same number."""
    distances = [1 - similarity(first, second) for first, second in combinations(tags, 2)]
    return sum(distances) / len(distances) if distances else math.nan


def summarise(marks: Sequence[Marks], seed: int = 0) -> dict[str, Estimate]:
    """Each measure's mean over the posts, with a percentile interval from resampling them.

    F1 combines the mean precision and the mean recall. A measure that no list defines is left out.
    """
    table = np.array(marks)
    defined = ~np.isnan(table)
    table[~defined] = 0
    weights = _resamples(len(table), seed)
    with np.errstate(invalid="ignore"):
        means = dict(zip(Marks._fields, ((weights @ table) / (weights @ defined)).T, strict=True))
        precision, recall = means["precision"], means["recall"]
        means["f1"] = np.nan_to_num(2 * precision * recall / (precision + recall))
    return {name: _estimate(means[name]) for name in LABELS if not math.isnan(means[name][0])}


@lru_cache(maxsize=8)
def _resamples(posts: int, seed: int) -> np.ndarray:
    """How often each resample takes each post. The first takes each once, and so gives the value itself."""
    random = np.random.default_rng(seed)
    drawn = [np.bincount(random.integers(posts, size=posts), minlength=posts) for _ in range(RESAMPLES)]
    return np.array([np.ones(posts), *drawn], np.float32)


def _estimate(samples: np.ndarray) -> Estimate:
    low, high = np.nanpercentile(samples[1:], [50 - CONFIDENCE / 2, 50 + CONFIDENCE / 2])
    return Estimate(float(samples[0]), float(low), float(high))
