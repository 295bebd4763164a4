"""Clients save and ask through gunicorn while runs publish. It fails on any error, stale answer or lost post.

It makes and drops a test database, on the server that `TEST_DATABASE` picks as for the suite.
"""

import argparse
import os
import random
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import django
from django.db import connection

from benchmarks.deployment import Deployment, Visitor
from benchmarks.generated import posts

WORDS = ["bread", "oven", "soup", "ferry", "island", "train", "django", "typing", "wheel", "garden", "chess", "piano"]


@dataclass
class Traffic:
    """What the clients did, and what they were told was saved."""

    saved: dict[str, list[str]] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def visit(self, visitor: Visitor, number: int) -> None:
        """Ask, save, and check that the very next request knows of it. Then sometimes edit or delete."""
        name = f"{visitor.user.get_username()}-{number}"
        chance = random.Random(name)
        words = chance.sample(WORDS, 3)
        page: dict[str, Any] = {"url": f"https://load.test/{name}", "title": " ".join(words)}
        with self.timing():
            visitor.post("suggest", **page)
        self.saved[page["url"]] = tags = [*words[:2], f"{name}-x"]
        with self.timing():
            post = visitor.post("posts", **page, tags=tags, public=chance.random() < 0.7)
        self.expect(visitor, tags[-1], offered=True)
        if number % 5 == 1:
            self.saved[page["url"]] = words
            with self.timing():
                visitor.post("posts", **page, tags=words, public=True)
            self.expect(visitor, tags[-1], offered=False)
        elif number % 5 == 2:
            del self.saved[page["url"]]
            with self.timing():
                visitor.send("DELETE", f"/api/posts/{post['id']}/")
            self.expect(visitor, tags[-1], offered=False)

    def expect(self, visitor: Visitor, tag: str, *, offered: bool) -> None:
        with self.timing():
            answer = visitor.post("complete", typed=tag)
        if (tag in [found["tag"] for found in answer["suggestions"] if not found["is_new"]]) != offered:
            self.errors.append(f"A stale answer about {tag}")

    @contextmanager
    def timing(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds.append(time.perf_counter() - started)

    def lost(self) -> list[str]:
        """The URLs on which the database differs from what the clients did."""
        from tagsuggest.models import Post

        rows = Post.objects.filter(url__startswith="https://load.test/").prefetch_related("links")
        stored = {post.url: [link.spelling for link in post.links.all()] for post in rows}
        return [url for url in stored.keys() | self.saved.keys() if stored.get(url) != self.saved.get(url)]


@contextmanager
def traffic(visitors: Sequence[Visitor], pause: float) -> Iterator[Traffic]:
    """A thread for each visitor keeps visiting, for as long as the block lasts."""
    result, ended = Traffic(), threading.Event()

    def keep_visiting(visitor: Visitor) -> None:
        for number in count():
            try:
                result.visit(visitor, number)
            except (OSError, HTTPException) as error:
                result.errors.append(repr(error))
            if ended.wait(pause):
                return

    threads = [threading.Thread(target=keep_visiting, args=[visitor]) for visitor in visitors]
    for thread in threads:
        thread.start()
    try:
        yield result
    finally:
        ended.set()
        for thread in threads:
            thread.join()


def measure(site: Deployment, clients: int, seconds: float, pause: float) -> bool:
    from django.contrib.auth.models import User

    from tagsuggest.services.drafts import Draft
    from tagsuggest.services.posts import save_drafts

    users = [User.objects.create_user(f"client{number}") for number in range(clients)]
    save_drafts(
        Draft(users[number % clients].pk, post["url"], post["title"], post["description"], post["tags"], post["public"])
        for number, post in enumerate(posts(5000))
    )
    _, port = site.gunicorn("--preload", "--workers=2", "--threads=4")
    end, runs = time.monotonic() + seconds, []
    with traffic([Visitor(user, port) for user in users], pause) as result:
        while time.monotonic() < end:
            runs.append(site.manage("tagsuggest_retrain", "--sweeps=20", "--verbosity=0").wait())
            time.sleep(max(0, min(10, end - time.monotonic())))
    lost = result.lost()
    print(site.log.read_text()[-4000:], *result.errors[:10], sep="\n")
    print(
        f"{connection.vendor}: {len(result.seconds):,} requests, {len(result.saved):,} posts kept, "
        f"{runs.count(0)} of {len(runs)} runs published, {len(result.errors)} errors, {len(lost)} posts lost; "
        f"median {median(result.seconds) * 1000:.0f} ms, 99% {quantiles(result.seconds, n=100)[98] * 1000:.0f} ms"
    )
    return not (result.errors or lost or any(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--pause", type=float, default=0, help="seconds that a client rests between two visits")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True)
    unthrottled = {"REQUESTS_PER_MINUTE": None}
    try:
        with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder), TAGSUGGEST=unthrottled) as site:
            passed = measure(site, options.clients, options.seconds, options.pause)
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()
