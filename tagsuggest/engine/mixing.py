"""How the papers' methods weigh their two sides."""

from collections.abc import Callable
from dataclasses import dataclass

from tagsuggest.engine.arrays import Array
from tagsuggest.errors import InvalidInput


def weighted_sum(keyword: Array, topic: Array, weight: float) -> Array:
    """Jin et al., Eq. 12."""
    return weight * keyword + (1 - weight) * topic


def noisy_or(keyword: Array, topic: Array, weight: float) -> Array:
    """Unlike Eq. 12, it gives one side back where the other is zero, as Axiom 1 asks. So it can take no weight."""
    either: Array = keyword + topic * (1 - keyword)
    return either


AGGREGATIONS: dict[str, Callable[[Array, Array, float], Array]] = {"weighted": weighted_sum, "noisy-or": noisy_or}


@dataclass(frozen=True)
class Mixing:
    aggregation: str = "weighted"
    keyword_weight: float = 0.15  # ξ, the language model's share of a hybrid
    local_weight: float = 0.5  # u, the asker's own share of `cooccurrence`

    def __post_init__(self) -> None:
        if self.aggregation not in AGGREGATIONS:
            choices = ", ".join(AGGREGATIONS)
            raise InvalidInput(f"There is no aggregation {self.aggregation!r}. Choose from: {choices}.", "aggregation")
        for name in ("keyword_weight", "local_weight"):
            weight = getattr(self, name)
            if not isinstance(weight, int | float) or not 0 <= weight <= 1:
                raise InvalidInput(f"{name} must be a number from 0 to 1, not {weight!r}.", name)
