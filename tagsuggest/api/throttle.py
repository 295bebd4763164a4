"""A throttle whose cost does not grow with its rate, as that of REST framework's own does."""

import time
from collections import Counter
from functools import lru_cache
from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from tagsuggest.conf import config


@lru_cache(maxsize=1)
def counts_in(minute: int) -> Counter[Any]:
    """Requests by user. Each process counts its own, so a cache that is slow or down cannot hold up typing."""
    return Counter()


class MinuteThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        return self.spend(request.user, 1)

    def spend(self, user: Any, requests: int) -> bool:
        counts, allowed = counts_in(int(time.time() // 60)), config().REQUESTS_PER_MINUTE
        counts[user.pk] += requests
        return allowed is None or counts[user.pk] <= allowed

    def wait(self) -> float:
        return 60 - int(time.time() % 60)
