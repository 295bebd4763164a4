"""Tagging histories as the ranker's training and checks read them."""

import gzip
import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import owner_id
from tagsuggest.evaluation.protocols import first_replayed


class History(NamedTuple):
    """`entries[:cut]` may be learned from. The rest is what a replay tests."""

    name: str
    entries: list[Entry]
    cut: int


def read_history(path: Path) -> History:
    """As the file has it, where an import would drop a second spelling of a post's tag."""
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
    return History(path.name.removesuffix(".jsonl.gz"), entries, first_replayed(len(entries)))
