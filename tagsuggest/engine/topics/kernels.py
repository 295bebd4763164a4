"""One sweep of collapsed Gibbs sampling, compiled by numba. `gibbs` owns the state that these functions change.

Every model draws a token's topic k with probability proportional to weight[k] * (n_wk + beta), where n_wk counts the
word's other tokens in k. Only the weights differ between models. A word has few topics with n_wk > 0 and beta is small,
so nearly every draw ends in the word's short list of topics, and never looks at the others.

Indexes are unsigned throughout, which spares numba a test for negative ones on every access.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Lists are read four slots at a time. Most fit in one block, so the processor seldom mispredicts where a loop ends.
BLOCK = 4
unsigned: Any = np.uint64
ONE, STEP = unsigned(1), unsigned(BLOCK)


class WordTopics(NamedTuple):
    """Word w's non-zero counts fill the slots from first[w] to end[w]. Its spare slots have a count of zero."""

    first: Array
    end: Array
    topics: Array
    counts: Array


class Scratch(NamedTuple):
    """Working rows of one number a topic, padded with zeros to whole blocks."""

    weights: Array
    running: Array
    inverse: Array
    in_document: Array


def compiled(function: Function) -> Function:
    # Without reference counting (`_nrt`), passing arrays to the helpers is free. The kernels allocate nothing.
    options = {"nogil": True, "fastmath": True, "error_model": "numpy", "forceinline": True, "_nrt": False}
    jit: Any = numba.njit
    try:
        return cast(Function, jit(cache=True, **options)(function))
    except RuntimeError:  # No cache folder is writable, as in a read-only container.
        return cast(Function, jit(**options)(function))


@compiled
def next_random(state: Any) -> tuple[Any, float]:
    """Knuth's 64-bit linear congruential generator: the next state, and its top 53 bits as a number in [0, 1)."""
    state = state * unsigned(6364136223846793005) + unsigned(1442695040888963407)
    return state, float(np.int64(state >> unsigned(11))) * 2.0**-53


@compiled
def pick_weighted(weights: Array, point: float) -> Any:
    """The index at which the running sum of `weights` passes `point`."""
    at, last_block = unsigned(0), unsigned(len(weights) - BLOCK)
    while at < last_block:
        block = weights[at] + weights[at + ONE] + (weights[at + unsigned(2)] + weights[at + unsigned(3)])
        if point < block:
            break
        point -= block
        at += STEP
    block_start = at
    for offset in range(BLOCK - 1):
        point -= weights[block_start + unsigned(offset)]
        at += unsigned(point >= 0)
    while weights[at] == 0:  # Rounding carried the point past the last topic, into the padding.
        at -= ONE
    return at


@compiled
def redraw(lists: WordTopics, word: Any, old: Any, scratch: Scratch, smoothing: float, beta: float, draw: float) -> Any:
    """Draw a new topic for one token of `word`, and move the token in the word's list.

    The weights must already leave the token out, and `smoothing` is beta times their sum.
    """
    topics, counts, weights, running = lists.topics, lists.counts, scratch.weights, scratch.running
    first, end = unsigned(lists.first[word]), unsigned(lists.end[word])
    total, slot, old_slot = 0.0, first, first
    while True:
        for _ in range(BLOCK):
            is_old = topics[slot] == old
            old_slot = slot if is_old else old_slot
            total += weights[topics[slot]] * (counts[slot] - is_old)
            running[slot - first] = total
            slot += ONE
        if slot >= end:
            break

    point = draw * (total + smoothing)
    if point < total:
        block = unsigned(0)
        while running[block + STEP - ONE] <= point:
            block += STEP
        slot = first + block
        for offset in range(BLOCK - 1):
            slot += unsigned(running[block + unsigned(offset)] <= point)
    else:
        topic = pick_weighted(weights, (point - total) / beta)
        slot = first
        while slot < end and topics[slot] != topic:
            slot += ONE
        if slot == end:
            topics[slot] = topic
            end += ONE

    new = topics[slot]
    if new != old:
        counts[slot] += 1
        counts[old_slot] -= 1
        if counts[old_slot] == 0:
            end -= ONE
            topics[old_slot], counts[old_slot] = topics[end], counts[end]
            topics[end], counts[end] = len(weights) - 1, 0  # A padding topic, which no token has.
        lists.end[word] = end
    return new


@compiled
def sweep_documents(
    words: Array,
    starts: Array,
    assigned: Array,
    lists: WordTopics,
    sizes: Array,
    scratch: Scratch,
    alpha: float,
    beta: float,
    state: Any,
) -> None:
    """LDA: weight[k] = (n_dk + alpha) / (n_k + V beta), kept up to date as the document and its tokens change."""
    weights, inverse, in_document = scratch.weights, scratch.inverse, scratch.in_document
    all_words = len(lists.first) * beta
    weight_sum = 0.0
    for topic in range(len(sizes)):
        inverse[topic] = 1 / (sizes[topic] + all_words)
        weights[topic] = alpha * inverse[topic]
        weight_sum += weights[topic]

    for document in range(len(starts) - 1):
        start, stop = unsigned(starts[document]), unsigned(starts[document + 1])
        for token in range(start, stop):
            topic = assigned[token]
            in_document[topic] += 1
            weights[topic] += inverse[topic]
            weight_sum += inverse[topic]

        for token in range(start, stop):
            old = assigned[token]
            with_token = weights[old]
            inverse_without = 1 / (sizes[old] - 1 + all_words)
            weights[old] = without = (in_document[old] - 1 + alpha) * inverse_without
            state, draw = next_random(state)
            new = redraw(lists, words[token], old, scratch, beta * (weight_sum - with_token + without), beta, draw)
            if new == old:
                weights[old] = with_token
                continue
            assigned[token] = new
            sizes[old] -= 1
            in_document[old] -= 1
            inverse[old] = inverse_without
            sizes[new] += 1
            in_document[new] += 1
            inverse[new] = 1 / (sizes[new] + all_words)
            weight = (in_document[new] + alpha) * inverse[new]
            weight_sum += without - with_token + weight - weights[new]
            weights[new] = weight

        for token in range(start, stop):
            topic = assigned[token]
            in_document[topic] -= 1
            weights[topic] -= inverse[topic]
            weight_sum -= inverse[topic]


class Credits(NamedTuple):
    """What TT and UTT add to LDA: each post's tags and user, the tag credited with each token, and their counts."""

    tags: Array
    tag_starts: Array
    users: Array
    credited: Array
    tag_topics: Array
    tag_sizes: Array
    user_topics: Array


@compiled
def redraw_tag(
    tags: Array, topic: Any, credits: Credits, running: Array, alpha: float, topics: int, draw: float
) -> Any:
    """Draw one of a post's tags for a token, given its topic: in proportion to (n_tk + alpha) / (n_t + K alpha)."""
    total = 0.0
    for at in range(len(tags)):
        total += (credits.tag_topics[tags[at], topic] + alpha) / (credits.tag_sizes[tags[at]] + topics * alpha)
        running[at] = total
    chosen = unsigned(0)
    for at in range(len(tags) - 1):
        chosen += unsigned(running[at] <= draw * total)
    return tags[chosen]


@compiled
def sweep_posts(
    words: Array,
    starts: Array,
    assigned: Array,
    lists: WordTopics,
    sizes: Array,
    scratch: Scratch,
    credits: Credits,
    alpha: float,
    beta: float,
    gamma: float,
    state: Any,
) -> None:
    """UTT: draw the tag given the topic, then the topic given the tag.

    weight[k] = (n_tk + alpha) (n_uk + gamma) / ((n_k + V beta) (n_k + U gamma)). With one user, n_uk is n_k and the
    user's factor cancels, which leaves TT.
    """
    weights, inverse = scratch.weights, scratch.inverse
    all_words, all_users = len(lists.first) * beta, len(credits.user_topics) * gamma
    tag_prior, user_prior = np.float32(alpha), np.float32(gamma)
    for topic in range(len(sizes)):
        inverse[topic] = 1 / ((sizes[topic] + all_words) * (sizes[topic] + all_users))

    for post in range(len(starts) - 1):
        tags = credits.tags[credits.tag_starts[post] : credits.tag_starts[post + 1]]
        of_user = credits.user_topics[credits.users[post]]
        for token in range(unsigned(starts[post]), unsigned(starts[post + 1])):
            topic, tag = assigned[token], credits.credited[token]
            credits.tag_topics[tag, topic] -= 1
            credits.tag_sizes[tag] -= 1
            of_user[topic] -= 1
            sizes[topic] -= 1
            inverse[topic] = 1 / ((sizes[topic] + all_words) * (sizes[topic] + all_users))

            if len(tags) > 1:
                state, draw = next_random(state)
                tag = redraw_tag(tags, topic, credits, scratch.running, alpha, len(sizes), draw)
            of_tag, weight_sum = credits.tag_topics[tag], np.float32(0)
            for other in range(len(weights)):
                weights[other] = (of_tag[other] + tag_prior) * (of_user[other] + user_prior) * inverse[other]
                weight_sum += weights[other]
            state, draw = next_random(state)
            topic = redraw(lists, words[token], topic, scratch, beta * float(weight_sum), beta, draw)

            assigned[token], credits.credited[token] = topic, tag
            of_tag[topic] += 1
            credits.tag_sizes[tag] += 1
            of_user[topic] += 1
            sizes[topic] += 1
            inverse[topic] = 1 / ((sizes[topic] + all_words) * (sizes[topic] + all_users))
