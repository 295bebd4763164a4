from tagsuggest.models.backlog import Batch, Proposal, Skip
from tagsuggest.models.changes import Change
from tagsuggest.models.cleanup import DistinctPair, Merge, MergedLink
from tagsuggest.models.neighbours import TagNeighbour
from tagsuggest.models.picks import DailyPicks
from tagsuggest.models.posts import UNDATED, Post, PostTag, Resource, Tag
from tagsuggest.models.rules import TagRule
from tagsuggest.models.runs import Run, Stage
from tagsuggest.models.snapshots import Chunk, Part, Snapshot
from tagsuggest.models.vectors import Vector

__all__ = [
    "UNDATED",
    "Batch",
    "Change",
    "Chunk",
    "DailyPicks",
    "DistinctPair",
    "Merge",
    "MergedLink",
    "Part",
    "Post",
    "PostTag",
    "Proposal",
    "Resource",
    "Run",
    "Skip",
    "Snapshot",
    "Stage",
    "Tag",
    "TagNeighbour",
    "TagRule",
    "Vector",
]
