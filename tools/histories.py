"""Tagging histories as the ranker's training and checks read them."""

import gzip
import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import owner_id


class History(NamedTuple):
    """`entries[:cut]` may be learned from. The rest, the last fifth or at most 2,000 posts, is the test."""

    name: str
    entries: list[Entry]
    cut: int


def read_history(path: Path) -> History:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        posts = [json.loads(line) for line in lines]
    entries = [
        Entry(
            owner_id(post["user"]),
            post["url"],
            post["title"],
            post["description"],
            post["tags"],
            datetime.fromisoformat(post["time"]).timestamp(),
        )
        for post in posts
    ]
    return History(path.name.removesuffix(".jsonl.gz"), entries, max(int(len(posts) * 0.8), len(posts) - 2000))
