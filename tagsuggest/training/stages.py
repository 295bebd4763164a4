"""What a run consists of. To add a model, add a row to `STAGES`: its part is published under the row's name."""

from collections.abc import Callable
from typing import NamedTuple

from tagsuggest.conf import config
from tagsuggest.models import Run

PREPARE, READ, CHOOSE, TRAIN, PUBLISH, CLEAN = range(6)
BY_PERPLEXITY = "auto"
CENSUS, TOPIC_COUNT = "posts", "topic count"


class StageKind(NamedTuple):
    phase: int
    work: str  # the path of a function from a `Job` to a `Result`, which only workers import
    reusable: bool = False  # the serving version's result stands while the public posts and the options are the same
    needed: Callable[[Run], bool] = lambda run: True


def _chooses_topics(run: Run) -> bool:
    return bool(run.options.get("topics", config().TOPICS) == BY_PERPLEXITY)


def _has_encoder(run: Run) -> bool:
    return bool(config().ENCODER)


_TRAINER = StageKind(TRAIN, "tagsuggest.training.learning.train", reusable=True)

# Within a phase the slowest come first, so that workers finish together.
STAGES = {
    "sync": StageKind(PREPARE, "tagsuggest.training.upkeep.sync"),
    "encoder": StageKind(READ, "tagsuggest.training.encoding.fetch", needed=_has_encoder),
    CENSUS: StageKind(READ, "tagsuggest.training.learning.take_census"),
    TOPIC_COUNT: StageKind(CHOOSE, "tagsuggest.training.learning.choose_topics", reusable=True, needed=_chooses_topics),
    "vectors": StageKind(CHOOSE, "tagsuggest.training.encoding.encode"),
    "semantic ranker": StageKind(TRAIN, "tagsuggest.training.tuning.tune_semantic", reusable=True, needed=_has_encoder),
    "ranker": StageKind(TRAIN, "tagsuggest.training.tuning.tune_plain", reusable=True),
    "UTT": _TRAINER,
    "TT": _TRAINER,
    "index": StageKind(TRAIN, "tagsuggest.training.publishing.index"),
    "wLDA": _TRAINER,
    "tLDA": _TRAINER,
    "cooccurrence": _TRAINER,
    "publish": StageKind(PUBLISH, "tagsuggest.training.publishing.publish_models"),
    "clean up": StageKind(CLEAN, "tagsuggest.training.upkeep.clean_up"),
}


def stages_for(run: Run) -> dict[str, StageKind]:
    if run.index_only:
        return {"index": STAGES["index"]}
    return {name: kind for name, kind in STAGES.items() if kind.needed(run)}
