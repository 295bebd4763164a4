from tagsuggest.models.changes import Change
from tagsuggest.models.neighbours import TagNeighbour
from tagsuggest.models.posts import UNDATED, Post, PostTag, Resource, Tag
from tagsuggest.models.rules import TagRule
from tagsuggest.models.snapshots import Chunk, Part, Snapshot

__all__ = [
    "UNDATED",
    "Change",
    "Chunk",
    "Part",
    "Post",
    "PostTag",
    "Resource",
    "Snapshot",
    "Tag",
    "TagNeighbour",
    "TagRule",
]
