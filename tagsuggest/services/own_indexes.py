"""The indexes of a scope's recent users, within a bound on their memory."""

import ctypes
import platform
from collections import OrderedDict
from typing import Any

from tagsuggest.engine.index import Index
from tagsuggest.services.reading import own_documents

MOST_USERS = 1000
MOST_BYTES = 30_000_000  # 60,000 to 100,000 posts
_LARGE_BYTES = 500_000


class OwnIndexes(OrderedDict[int, Index]):
    """By owner id, the least recently used first."""

    def open(self, owner: int, scope: str, user_pk: Any) -> Index:
        if owner in self:
            self.move_to_end(owner)
            return self[owner]
        index = Index.build(own_documents(scope, user_pk))
        held = index.nbytes + sum([other.nbytes for other in self.values()])
        if len(self) >= MOST_USERS or held > MOST_BYTES:
            # One that fills half of the room takes seconds to build, so it goes last.
            huge = [other for other in self if self[other].nbytes > MOST_BYTES / 2]
            for other in [other for other in self if other not in huge] + huge:
                held -= self.pop(other).nbytes
                if held <= MOST_BYTES:
                    break
        self[owner] = index
        if index.nbytes > _LARGE_BYTES:
            _return_freed_memory()
        return index


def _return_freed_memory() -> None:
    """A build needs three times the index's size for a moment, and glibc would keep that for good."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
