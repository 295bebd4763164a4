"""The parts that the papers' methods need, and how each is trained.

A trainer takes public posts in time order, and gives the part's arrays or raises `TooFewPosts`. The same posts and
options give the same model. The samplers release the GIL, so trainers can run side by side in threads.
"""

from collections.abc import Callable, Sequence
from functools import partial

from tagsuggest.engine import cooccurrence, hybrid
from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.document import Entry
from tagsuggest.engine.topics.corpus import tags_of, words_of
from tagsuggest.engine.topics.fitting import Options, Progress, TooFewPosts, fit_lda, fit_tag_topic, perplexities

__all__ = ["PARTS_OF_METHOD", "TRAINERS", "Options", "Progress", "TooFewPosts", "Trainer", "perplexities"]

Trainer = Callable[[Sequence[Entry], Options, Progress], Arrays]

TRAINERS: dict[str, Trainer] = {
    cooccurrence.PART: cooccurrence.fit,
    "wLDA": partial(fit_lda, words_of),
    "tLDA": partial(fit_lda, tags_of),
    "TT": partial(fit_tag_topic, with_users=False),
    "UTT": partial(fit_tag_topic, with_users=True),
}

# A method that is not here uses none of these parts.
PARTS_OF_METHOD: dict[str, tuple[str, ...]] = {
    "cooccurrence": (cooccurrence.PART,),
    **{name: (method.topic,) for name, method in hybrid.METHODS.items() if method.topic},
}
