"""Scoring with a trained topic model, in NumPy alone.

A model holds `ids`, its vocabulary in ascending order; `phi`, P(term | topic), a row for each term; `sizes`, each
topic's tokens; and `alpha`. tLDA adds `top_rows`, each topic's likeliest terms. TT and UTT add `tag_ids`, `tag_prior`
and `theta`, P(topic | tag). UTT adds `owners` and `psi`, P(user | topic). Terms are ids, so a model holds no text.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.resource import Resource
from tagsuggest.engine.scores import Scores, look_up
from tagsuggest.engine.view import View
from tagsuggest.errors import BrokenModel, NotTrained

BETA = 0.01
FOLD_IN_STEPS = 10


def trained_model(view: View, name: str) -> Arrays:
    try:
        return view.model(name)
    except BrokenModel:
        raise
    except NotTrained as error:
        raise NotTrained(f"{error} Topic models learn from public posts only, and need enough of them.") from None


def fold_in(phi: Array, counts: Array, documents: Array, total: int, alpha: float) -> Array:
    """The topic mixtures of `total` documents, by steps of EM from uniform ones, with the topics fixed.

    Row i of `phi` is for a term that occurs counts[i] times in document documents[i]. `documents` must ascend.
    """
    theta = np.ones((total, phi.shape[1]), phi.dtype)
    present, starts = np.unique(documents, return_index=True)
    for _ in range(FOLD_IN_STEPS if len(documents) else 0):
        joint = phi * theta[documents]
        joint *= (counts / joint.sum(axis=1))[:, None]
        theta[present] = np.add.reduceat(joint, starts) + alpha
    mixtures: Array = theta / theta.sum(axis=1, keepdims=True)
    return mixtures


def mixture(model: Arrays, terms: Mapping[int, int]) -> Array:
    """P(topic | resource). It is uniform if the model knows none of the terms."""
    rows, counts = _known(model, terms)
    theta: Array = fold_in(model["phi"][rows], counts, np.zeros_like(rows), 1, model["alpha"].item())[0]
    return theta


def term_probabilities(model: Arrays, terms: Mapping[int, int]) -> Scores:
    """Eq. 6."""
    return Scores(model["ids"], model["phi"] @ mixture(model, terms))


def top_terms(model: Arrays) -> list[Iterator[tuple[int, float]]]:
    """Table 1: for each topic, the terms that the sampler put in it, the likeliest first."""
    phi = model["phi"]
    unseen = (1 / (model["sizes"] + len(phi) * BETA)).astype(phi.dtype)  # below any term with a count
    rows = model["top_rows"]
    ids, values = model["ids"][rows], np.take_along_axis(phi.T, rows, axis=1)
    is_seen = values > unseen[:, None]
    return [zip(ids[at, seen].tolist(), values[at, seen].tolist(), strict=True) for at, seen in enumerate(is_seen)]


def word_lda(model: Arrays, resource: Resource, view: View) -> Scores:
    """wLDA, Eq. 7."""
    return term_probabilities(model, resource.words)


def tag_lda(model: Arrays, resource: Resource, view: View) -> Scores:
    """tLDA, Eq. 8. Until someone has tagged the resource, its words that are tags stand in."""
    is_tagged = resource.tags.total() > len(resource.chosen)
    return term_probabilities(model, resource.tags if is_tagged else resource.tags + resource.words)


def tag_topic(model: Arrays, resource: Resource, view: View) -> Scores:
    """TT: P(tag | words), by Bayes' rule from Eq. 9."""
    return _tag_posterior(model, resource, np.ones_like(model["phi"][0]))


def user_tag_topic(model: Arrays, resource: Resource, view: View) -> Scores:
    """UTT: P(tag | words, user), from Eq. 10. An unknown user's factor is dropped."""
    of_user = model["psi"][model["owners"] == view.owner]
    return _tag_posterior(model, resource, of_user[0] if len(of_user) else np.ones_like(model["phi"][0]))


def _tag_posterior(model: Arrays, resource: Resource, user_factor: Array) -> Scores:
    """The share of the resource's words that each tag is expected to have produced.

    Each word has a tag of its own in these models. A product over words would ask one tag to explain them all.
    """
    rows, counts = _known(model, resource.words)
    likelihood = model["phi"][rows] * user_factor if len(rows) else user_factor[None]
    shares = counts / counts.sum() if len(rows) else np.ones(1)
    prior, theta = model["tag_prior"], model["theta"]
    evidence = likelihood @ (prior @ theta)
    return Scores(model["tag_ids"], prior * (theta @ ((shares / evidence) @ likelihood).astype(theta.dtype)))


def _known(model: Arrays, terms: Mapping[int, int]) -> tuple[Array, Array]:
    ids, counts = Scores.of(terms)
    rows, known = look_up(model["ids"], ids)
    return rows, counts[known]


def symmetric_kl(theta: Array, others: Array) -> Array:
    """Eq. 21, from one mixture to each row of `others`: Σ (p - q)(log p - log q), multiplied out."""
    log_theta, log_others = np.log(theta), np.log(others)
    own_terms = theta @ log_theta + (others * log_others).sum(axis=1)
    distances: Array = np.maximum(own_terms - log_others @ theta - others @ log_theta, 0)
    return distances


TOPIC_MODELS: dict[str, Callable[[Arrays, Resource, View], Scores]] = {
    "wLDA": word_lda,
    "tLDA": tag_lda,
    "TT": tag_topic,
    "UTT": user_tag_topic,
}
