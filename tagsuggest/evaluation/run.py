"""One evaluation, from a history to its results."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TypeVar

from tqdm import tqdm

from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.diversity import diversify
from tagsuggest.engine.document import Entry
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import tag_key
from tagsuggest.engine.memory import MemorySite, Sample
from tagsuggest.engine.methods import METHODS
from tagsuggest.engine.similarity import Similarity
from tagsuggest.engine.trainers import TRAINERS, Options
from tagsuggest.engine.view import View, no_model
from tagsuggest.errors import InvalidInput, NotTrained
from tagsuggest.evaluation.contestants import (
    BASELINES,
    BaselineContestant,
    Contestant,
    Diversifier,
    MethodContestant,
    Numbering,
)
from tagsuggest.evaluation.metrics import Marks, mark, summarise
from tagsuggest.evaluation.protocols import MOST_TESTS, PROTOCOLS, Split
from tagsuggest.evaluation.results import Evaluation, Result

# The fewest earlier posts of their own that a user in each group has.
HISTORY_GROUPS = {"No history": 0, "1-9 posts": 1, "10-99 posts": 10, "100+ posts": 100}
GROUPS = ("New URL", "Known URL", *HISTORY_GROUPS)

Step = TypeVar("Step")
# Each test post's marks, by method, then diversifier, then length of list.
Scorecard = dict[str, dict[str, dict[int, list[Marks]]]]


def named_diversifiers(*names: str) -> dict[str, Diversifier]:
    return {name: partial(diversify, name) for name in names}


@dataclass(frozen=True)
class Plan:
    methods: Sequence[str] = ("default",)
    diversifiers: Mapping[str, Diversifier] = field(default_factory=lambda: named_diversifiers("default"))
    protocol: str = "replay"
    k: int = 5
    other_cutoffs: Collection[int] = (2, 4, 6, 8, 10)
    most_tests: int = MOST_TESTS
    training: Options = field(default_factory=Options)
    quiet: bool = False

    def __post_init__(self) -> None:
        for name in self.methods:
            if name not in METHODS and name not in BASELINES:
                choices = ", ".join([*METHODS, *BASELINES])
                raise InvalidInput(f"There is no method {name!r}. Choose from: {choices}.", "method")

    def progress(self, steps: Sequence[Step], doing: str) -> Iterable[Step]:
        return tqdm(steps, doing, leave=False, disable=self.quiet or None)


def evaluate(history: Sequence[Sample], plan: Plan) -> Evaluation:
    """The history is in time order. Posts without tags take no part."""
    history = [sample for sample in history if sample.entry.tags]
    split = PROTOCOLS[plan.protocol](history, plan.most_tests)
    if not split.past:
        raise InvalidInput(
            f"Of {len(history):,} tagged posts, {plan.protocol} leaves none to learn from. Save or import more."
        )
    site = MemorySite(split.past, _trainer(split, plan))
    contestants = _contestants(split, plan)
    similarity = _yardstick(site)
    cutoffs = sorted({plan.k, *plan.other_cutoffs})
    scorecard: Scorecard = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    members: dict[str, list[int]] = {group: [] for group in GROUPS}
    skipped: dict[str, str] = {}

    for number, sample in enumerate(plan.progress(split.tests, "Predicting")):
        post, view = sample.entry, site.view(sample.entry.owner)
        chosen = {tag_key(tag) for tag in post.tags}
        for group in _groups(post, view):
            members[group].append(number)
        for name, contestant in list(contestants.items()):
            try:
                for diversifier, k, offered, best_scores in contestant.answers(post, view, cutoffs):
                    scorecard[name][diversifier][k].append(mark(offered, best_scores, chosen, k, similarity))
            except NotTrained as error:
                skipped[name] = str(error)
                del contestants[name]
        if split.saves_tests:
            site.save(sample)
            for contestant in contestants.values():
                contestant.learn(post)

    members = {group: numbers for group, numbers in members.items() if numbers}
    results = [
        Result(
            name,
            diversifier,
            {k: summarise(marks, plan.training.seed) for k, marks in by_k.items()},
            {
                group: summarise([by_k[plan.k][at] for at in numbers], plan.training.seed)
                for group, numbers in members.items()
            },
        )
        for name in plan.progress(list(contestants), "Resampling")
        for diversifier, by_k in scorecard[name].items()
    ]
    sizes = {group: len(numbers) for group, numbers in members.items()}
    return Evaluation(plan.protocol, len(history), len(split.tests), plan.k, sizes, results, skipped)


def _trainer(split: Split, plan: Plan) -> Callable[[str], Arrays]:
    """Fits a model to the public posts known at the start, once a method asks for it."""
    public = [sample.entry for sample in split.past if sample.public]

    @cache
    def model(name: str) -> Arrays:
        if name not in TRAINERS:
            return no_model(name)
        with tqdm(desc=f"Training {name}", leave=False, disable=plan.quiet or None) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            return TRAINERS[name](public, plan.training, show)

    return model


def _contestants(split: Split, plan: Plan) -> dict[str, Contestant]:
    numbering = cache(lambda: Numbering(split))
    return {
        name: MethodContestant(name, plan.diversifiers)
        if name in METHODS
        else BaselineContestant(name, numbering(), plan.training.seed)
        for name in plan.progress(list(dict.fromkeys(plan.methods)), "Fitting")
    }


def _yardstick(site: MemorySite) -> Callable[[str, str], float]:
    """AILD measures every list by the same similarity: that of all the posts known at the start."""
    return cache(Similarity(Index.build(site.documents)))


def _groups(post: Entry, view: View) -> tuple[str, str]:
    history = [group for group, fewest in HISTORY_GROUPS.items() if view.own.size >= fewest][-1]
    return "Known URL" if view.entries_on(post.url) else "New URL", history
