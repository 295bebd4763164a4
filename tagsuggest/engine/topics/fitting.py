"""Training the four topic models, and choosing how many topics they get. `inference` describes the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import TYPE_CHECKING

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.document import Entry
from tagsuggest.engine.topics.bags import Bags
from tagsuggest.engine.topics.corpus import (
    FEWEST_USES,
    Corpus,
    Reader,
    by_post,
    by_resource,
    numbered,
    tags_of,
    words_of,
)
from tagsuggest.engine.topics.inference import BETA, fold_in
from tagsuggest.errors import InvalidInput, NotTrained

if TYPE_CHECKING:
    from tagsuggest.engine.topics.gibbs import Sampler

USER_PRIOR = 0.1
FEWEST_DOCUMENTS = 5
MOST_TOPICS = 500
MOST_USERS = 20_000
TOP_TERMS = 100  # kept for each topic, so that listing the topics need not read the whole model
TOPIC_COUNTS = (20, 50, 100, 150, 200)
MOST_HELD_OUT_TOKENS = 100_000

Progress = Callable[[int, int], None]  # steps done, and steps in all


class TooFewPosts(NotTrained):
    """The public posts cannot carry this model. That is a normal outcome on a new or private site."""


@dataclass(frozen=True)
class Options:
    topics: int = 100
    sweeps: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        for name, lowest, highest in (("topics", 2, MOST_TOPICS), ("sweeps", 1, 100_000), ("seed", 0, 2**63 - 1)):
            value = getattr(self, name)
            if type(value) is not int or not lowest <= value <= highest:
                raise InvalidInput(f"{name} must be a whole number from {lowest} to {highest:,}, not {value!r}.", name)

    @property
    def alpha(self) -> float:
        """From the topics asked for. A small site's few would give a prior that outweighs any short document."""
        return 50 / self.topics


def fit_lda(read: Reader, entries: Sequence[Entry], options: Options, progress: Progress) -> Arrays:
    """wLDA or tLDA, as `read` gives a post's words or its tags."""
    corpus = numbered(by_resource(entries, read))
    topics = min(options.topics, topics_carried(corpus, "words" if read is words_of else "tags"))
    # Importing numba takes longer than all the rest on a site that gets no further.
    from tagsuggest.engine.topics.gibbs import LdaSampler

    model = _run(LdaSampler(corpus.bags, topics, options.alpha, BETA, options.seed), corpus, options, progress)
    if read is tags_of:
        model["top_rows"] = np.array([(-column).argsort(kind="stable")[:TOP_TERMS] for column in model["phi"].T])
    return model


def fit_tag_topic(entries: Sequence[Entry], options: Options, progress: Progress, *, with_users: bool) -> Arrays:
    """TT, or with users UTT."""
    words, tags, users, owners = by_post(entries)
    topics = min(options.topics, topics_carried(words, "both words and tags"))
    from tagsuggest.engine.topics.gibbs import TagTopicSampler

    users = users if with_users else np.zeros_like(users)
    sampler = TagTopicSampler(words.bags, tags.bags, users, topics, options.alpha, BETA, USER_PRIOR, options.seed)
    model = _run(sampler, words, options, progress)
    model["tag_ids"] = tags.ids
    model["tag_prior"] = (np.bincount(tags.bags.terms) / len(tags.bags.terms)).astype(np.float32)
    model["theta"] = _posterior_mean(sampler.tag_counts(), options.alpha, axis=1)
    if with_users:
        busiest = np.argsort(-np.bincount(users), kind="stable")[:MOST_USERS]
        model["owners"] = owners[busiest]
        model["psi"] = _posterior_mean(sampler.user_counts(), USER_PRIOR, axis=0)[busiest]
    return model


def topics_carried(corpus: Corpus, kind: str) -> int:
    """The paper's 100 topics take 40,000 tokens. Spread thinner, topics are mostly chance."""
    if corpus.documents < FEWEST_DOCUMENTS or len(corpus.ids) < 2:
        raise TooFewPosts(
            f"Too few public posts. Counting only words and tags that are used {FEWEST_USES} times or more, this model "
            f"needs {FEWEST_DOCUMENTS} pages with {kind} (there are {corpus.documents}), and 2 different ones "
            f"(there are {len(corpus.ids)})."
        )
    return max(2, min(isqrt(len(corpus.bags.terms)) // 2, len(corpus.ids) // 2, corpus.documents // 2))


def perplexities(entries: Sequence[Entry], options: Options, progress: Progress) -> dict[int, float]:
    """LDA's held-out perplexity for each topic count that the posts can carry. The lowest is the best.

    It is measured on words, as three of the four models use them, or on tags where posts have too little text.
    """
    try:
        return _perplexities(by_resource(entries, words_of), "words", options, progress)
    except TooFewPosts:
        return _perplexities(by_resource(entries, tags_of), "words or tags", options, progress)


def held_out_perplexity(model: Arrays, documents: Bags) -> float:
    """Fold in every other token of each document, and predict those between."""
    owners, phi = documents.bag_of_token, model["phi"][documents.terms]
    seen = (np.arange(len(owners)) - documents.starts[owners]) % 2 == 0
    theta = fold_in(phi[seen], np.ones(seen.sum()), owners[seen], len(documents), model["alpha"].item())
    return float(np.exp(-np.log((phi[~seen] * theta[owners[~seen]]).sum(axis=1)).mean()))


def _perplexities(documents: list[list[int]], kind: str, options: Options, progress: Progress) -> dict[int, float]:
    corpus = numbered(documents)
    counts = sorted({min(count, topics_carried(corpus, kind)) for count in TOPIC_COUNTS})
    bags = corpus.bags
    held_out = np.random.default_rng(options.seed).permutation((bags.lengths > 1).nonzero()[0])
    held_out = held_out[: len(held_out) // 10]
    held_out = held_out[bags.lengths[held_out].cumsum() <= MOST_HELD_OUT_TOKENS]
    if not len(held_out):
        raise TooFewPosts("Too few public posts to choose a topic count: it takes ten pages with two terms or more.")
    from tagsuggest.engine.topics.gibbs import LdaSampler

    is_held_out = np.isin(np.arange(len(bags)), held_out)
    curve: dict[int, float] = {}

    def overall(done: int, total: int) -> None:
        progress(len(curve) * total + done, len(counts) * total)

    for count in counts:
        trial = Options(count, options.sweeps, options.seed)
        sampler = LdaSampler(bags.only(~is_held_out), count, trial.alpha, BETA, trial.seed)
        curve[count] = held_out_perplexity(_run(sampler, corpus, trial, overall), bags.only(is_held_out))
    return curve


def _run(sampler: "Sampler", corpus: Corpus, options: Options, progress: Progress) -> Arrays:
    for done in range(1, options.sweeps + 1):
        sampler.sweep()
        progress(done, options.sweeps)
    phi = _posterior_mean(sampler.word_counts(), BETA, axis=0)
    return {"ids": corpus.ids, "phi": phi, "sizes": sampler.sizes, "alpha": np.array([sampler.alpha])}


def _posterior_mean(counts: Array, prior: float, axis: int) -> Array:
    smoothed = counts.astype(np.float32) + np.float32(prior)
    smoothed /= smoothed.sum(axis=axis, keepdims=True, dtype=np.float64)
    return smoothed
