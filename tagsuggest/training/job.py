"""What a stage's function is given, and what it gives back."""

import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from tagsuggest.conf import config
from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.default.ranker import shipped_ranker
from tagsuggest.engine.document import ANALYSIS_VERSION, Entry
from tagsuggest.engine.trainers import Options, Progress
from tagsuggest.models import Run, Snapshot, Stage
from tagsuggest.models.base import database
from tagsuggest.services.parts import read_part
from tagsuggest.services.reading import public_entries
from tagsuggest.training.leases import Lease
from tagsuggest.training.stages import BY_PERPLEXITY, CENSUS, TOPIC_COUNT


@dataclass
class Result:
    part: Arrays | None = None
    info: dict[str, Any] = field(default_factory=dict)  # kept as JSON in the version, under the stage's name
    note: str = ""  # a sentence for the admin


class Posts:
    """A run's public posts, read once for all the stages that one process does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._of_run: dict[int, list[Entry]] = {}

    def get(self, run: Run, census: Stage | None) -> list[Entry]:
        with self._lock:
            if run.pk not in self._of_run:
                entries = public_entries(run.scope)
                if census:
                    # A model may hold only what the census lists, or a later withdrawal would go unnoticed.
                    listed = np.isin(fingerprints(entries), read_part(census.part)["fingerprints"])
                    entries = [entry for entry, is_listed in zip(entries, listed, strict=True) if is_listed]
                self._of_run = {run.pk: entries}
            return self._of_run[run.pk]


@dataclass
class Job:
    run: Run
    name: str
    lease: Lease
    posts: Posts
    progress: Progress  # raises once the lease is lost

    @property
    def scope(self) -> str:
        return self.run.scope

    @cached_property
    def earlier(self) -> dict[str, Stage]:
        """The finished stages of earlier phases."""
        stages = {stage.name: stage for stage in Stage.objects.using(database()).filter(run=self.run)}
        return {name: stage for name, stage in stages.items() if stage.phase < stages[self.name].phase}

    def entries(self) -> list[Entry]:
        """The public posts in time order. Other stages share the list."""
        return self.posts.get(self.run, self.earlier.get(CENSUS))

    @property
    def options(self) -> Options:
        chosen = self.earlier[TOPIC_COUNT].info.get("topics") if TOPIC_COUNT in self.earlier else None
        return training_options({**self.run.options, **({"topics": chosen} if chosen else {})})

    @property
    def recipe(self) -> dict[str, Any]:
        """All that the models depend on, other than the posts."""
        asked = {
            **asdict(training_options(self.run.options)),
            "topics": self.run.options.get("topics", config().TOPICS),
        }
        rankers = [shipped_ranker(name).origin for name in ("ranker", "semantic ranker")]
        return {**asked, "analysis": ANALYSIS_VERSION, "encoder": config().ENCODER, "rankers": rankers}

    def would_repeat(self, version: Snapshot) -> bool:
        inputs = [self.earlier[name] for name in (CENSUS, "encoder") if name in self.earlier]
        same_inputs = all(version.parts.get(stage.name, "") == stage.part for stage in inputs)
        return same_inputs and version.info.get("recipe") == self.recipe and not self.run.options.get("force")


def training_options(given: dict[str, Any]) -> Options:
    """The settings, overridden by a run's own options. Raises `InvalidInput`."""
    topics = given.get("topics", config().TOPICS)
    topics = Options.topics if topics == BY_PERPLEXITY else topics
    return Options(topics, given.get("sweeps", config().SWEEPS), given.get("seed", Options.seed))


def fingerprints(entries: Sequence[Entry]) -> Array:
    return np.fromiter((xxh3_64_intdigest(repr(entry).encode()) >> 1 for entry in entries), np.int64, len(entries))
