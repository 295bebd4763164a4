from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A tag on offer. `is_new` says that no post which the asker can see has it yet."""

    tag: str
    score: float
    reason: str
    is_new: bool = False
