"""Remembering what is worked out for each word, tag and host. Unlike `lru_cache`, bulk work can give it more room."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_room = ContextVar("room", default=1)


class _Memo(dict[str, T]):
    def __init__(self, function: Callable[[str], T], size: int) -> None:
        self._function, self._size = function, size

    def __missing__(self, key: str) -> T:
        if len(self) >= self._size * _room.get():
            self.clear()
        value = self[key] = self._function(key)
        return value


def memo(size: int) -> Callable[[Callable[[str], T]], Callable[[str], T]]:
    """Keep a function's results, and forget them all when there are `size`."""
    return lambda function: _Memo(function, size).__getitem__


@contextmanager
def roomy_memos() -> Iterator[None]:
    """For a process that reads a whole site's vocabulary, and can spare 200 MB for a million posts."""
    token = _room.set(20)
    try:
        yield
    finally:
        _room.reset(token)
