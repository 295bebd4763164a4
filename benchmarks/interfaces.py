"""Every feature through each interface, on generated sites of 50, 5,000 and 500,000 posts. SQLite; about 10 minutes.

The asker is the user with the most bookmarks up to 500. With --hoarder it is the one who has a twentieth of the site.
A folder that holds the sites already is used as it is.
"""

import argparse
import io
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import connection
from django.db.models import Count
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.http import urlencode
from tqdm import tqdm

import tagsuggest
from benchmarks.generated import HOARDER, open_site, posts, write_posts
from benchmarks.tables import at_most, print_table

Calls = Iterator[tuple[str, Callable[[], object]]]
ASKER_POSTS = 500
ARTICLE_BYTES = 20_000
REPEATS = 9
FIRST_SUGGESTION = """
import django, sys, time
django.setup()
from django.contrib.auth.models import User
import tagsuggest
user, started = User.objects.get(username=sys.argv[1]), time.perf_counter()
assert tagsuggest.suggest(user, url="https://example.org/a", title=sys.argv[2], min_score=0)
print(time.perf_counter() - started)
"""


class Timing(NamedTuple):
    milliseconds: float
    queries: int


def build(folder: Path, size: int) -> None:
    open_site(folder)
    call_command("migrate", verbosity=0)
    if not get_user_model().objects.exists():
        call_command("tagsuggest_import", str(write_posts(folder, size)), public=True, verbosity=0)
        call_command("tagsuggest_retrain", sweeps=5, verbosity=0)


def pages_to_ask_about(size: int, *, long: bool) -> Iterator[dict[str, str]]:
    """Unseen ones. A long one is an article made of other pages' titles."""
    unseen = list(islice(posts(max(size, 5000), seed=3), 2000))
    for at, post in enumerate(unseen):
        article = ". ".join(other["title"] for other in islice(cycle(unseen), at, at + 600))[:ARTICLE_BYTES]
        yield {"url": f"{post['url']}/new", "title": post["title"], "description": article if long else ""}


def with_text(user: Any, client: Client, pages: Iterator[dict[str, str]]) -> Calls:
    """Each call gets a page of its own, so that no cache has seen it."""

    def each(call: Callable[[dict[str, str]], object]) -> Callable[[], object]:
        waiting = list(islice(pages, REPEATS + 1))
        return lambda: call(waiting.pop())

    rest = partial(_send, client.post, content_type="application/json")
    yield "Python: suggest", each(lambda page: tagsuggest.suggest(user, **page))  # type: ignore[arg-type]
    for method in ("wLM+tLDA", "UTT", "cooccurrence"):
        yield f"Python: suggest by {method}", each(lambda page, m=method: tagsuggest.suggest(user, method=m, **page))  # type: ignore[misc]
    yield "Python: complete", each(lambda page: tagsuggest.complete(user, "et", **page))  # type: ignore[arg-type]
    yield "Python: save_post", each(lambda page: tagsuggest.save_post(user, tags=["tea"], public=True, **page))  # type: ignore[arg-type]
    yield "REST: suggest", each(lambda page: rest("/api/suggest/", page))
    yield "REST: complete", each(lambda page: rest("/api/complete/", page | {"typed": "et"}))
    yield "REST: save", each(lambda page: rest("/api/posts/", page | {"tags": ["tea"]}))
    yield "Form: save", each(lambda page: _send(client.post, "/add/", page | {"tags": "tea"}))
    command = partial(call_command, "tagsuggest_suggest", user=user.username, json=True, stdout=io.StringIO())
    yield "Command: suggest", each(lambda page: command(**page))


def without_text(user: Any, client: Client) -> Calls:
    from tagsuggest.services.bookmarks import bookmarks_of, most_used_tags

    post, tag = bookmarks_of(user).earliest("created"), most_used_tags(user, 1)[0][0]
    other_tag = post.links.all()[0].spelling
    yield "Python: related", partial(tagsuggest.related, user, post.url)
    yield "Python: similarity", partial(tagsuggest.similarity, tag, other_tag)
    addresses = {
        "REST: posts": "/api/posts/",
        "REST: related": f"/api/related/?{urlencode({'url': post.url})}",
        "REST: related tags": f"/api/related/tags/?tag={tag}",
        "REST: topics": "/api/topics/",
        "Page: list": "/",
        "Page: a tag": f"/?tag={tag}",
        "Page: search": f"/?q={tag}",
        "Page: search, no match": "/?q=xyzzy",
        "Page: bookmark": f"/{post.pk}/",
        "Page: add": "/add/",
        "Page: edit": f"/{post.pk}/edit/",
        "Page: import": "/import/",
        "Page: backlog": "/backlog/",
        "Page: review": "/backlog/review/",
        "Page: duplicates": "/tags/duplicates/",
        "Page: merges": "/tags/merges/",
        "Page: rules": "/tags/rules/",
    }
    admin = {
        "posts": "post/",
        "public posts": "post/?public__exact=1",
        "posts with a tag": f"post/?q=tag:{tag}",
        "a post": f"post/{post.pk}/change/",
        **{f"{model}s": f"{model}/" for model in ("tag", "resource", "run")},
        "versions": "snapshot/",
        "blocklist": "tagrule/",
        "status": "run/status/",
        "topics": "run/topics/",
        "try it": f"run/compare/?title={tag}&methods=default&methods=CombLM&diversify=default",
    }
    addresses |= {f"Admin: {name}": f"/admin/tagsuggest/{address}" for name, address in admin.items()}
    for name, address in addresses.items():
        yield name, partial(_send, client.get, address)
    for name, options in (("export", {"user": user.username}), ("backlog", {"user": user.username}), ("status", {})):
        yield f"Command: {name}", partial(call_command, f"tagsuggest_{name}", stdout=io.StringIO(), **options)


def _send(method: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    response = method(*arguments, **options)
    if response.status_code == 409:
        raise tagsuggest.NotTrained
    if response.status_code >= 400:
        raise SystemExit(f"{arguments[0]} answered {response.status_code}: {response.content[:300]!r}")


def timing(call: Callable[[], object]) -> Timing:
    try:
        call()
    except tagsuggest.NotTrained:  # 50 posts are too few for topics
        return Timing(math.nan, 0)
    seconds = []
    for _ in range(REPEATS - 1):
        started = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - started)
    with CaptureQueriesContext(connection) as queries:
        call()
    return Timing(median(seconds) * 1000, len(queries))


def measure(folder: Path, size: int, hoarder: bool) -> dict[str, Timing]:
    open_site(folder)
    from tagsuggest.models import Post

    users = get_user_model().objects.annotate(posts=Count("tagsuggest_posts"))
    user = users.get(username=HOARDER) if hoarder else users.filter(posts__lte=ASKER_POSTS).latest("posts")
    users.filter(pk=user.pk).update(is_staff=True, is_superuser=True)
    client, newest = Client(SERVER_NAME="localhost"), Post.objects.latest("pk").pk
    client.force_login(user)
    tagsuggest.save_post(user, "https://example.org/untagged", title="Waiting in the backlog")
    tagsuggest.save_post(user, "https://example.org/twins", tags=["kettle", "kettles"])  # so that no page is empty
    calls = list(without_text(user, client))
    for suffix, long in (("", False), (", 20 KB", True)):
        pages = islice(pages_to_ask_about(size, long=long), 500 * long, None)
        calls += [(name + suffix, call) for name, call in with_text(user, client, pages)]
    timings = {name: timing(call) for name, call in tqdm(calls, f"{size:,} posts", disable=None)}
    Post.objects.filter(pk__gt=newest).delete()

    command = [sys.executable, "-c", FIRST_SUGGESTION, user.username, next(posts(size))["title"]]
    first = median(json.loads(subprocess.check_output(command)) for _ in range(5))
    return timings | {"A new process's first suggestion": Timing(first * 1000, 0)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the databases: about 1 GB")
    parser.add_argument(
        "--sizes", nargs="+", type=int, default=[50, 5000, 500_000], help="the goals compare the last two"
    )
    parser.add_argument("--hoarder", action="store_true")
    options = parser.parse_args()
    folders = {size: options.folder.resolve() / str(size) for size in options.sizes}
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        list(pool.map(build, folders.values(), folders))
        columns = list(pool.map(partial(measure, hoarder=options.hoarder), folders.values(), folders))

    small, large = columns[-2:]
    rows = [[name, *(f"{column[name].milliseconds:.1f}" for column in columns), large[name].queries] for name in large]
    print_table(["Median ms", *(f"{size:,} posts" for size in folders), "Queries"], rows)
    pages = [name for name in large if name.startswith(("Page", "Admin"))]
    growth, slowest = max((large[name].milliseconds / small[name].milliseconds, name) for name in pages)
    at_most(f"Pages and admin lists, the largest site ÷ the one before, at worst ({slowest})", growth, 3)
    more, greediest = max((large[name].queries - small[name].queries, name) for name in pages)
    at_most(f"Their further queries, at worst{f' ({greediest})' * (more > 0)}", more, 0)
    at_most("A new process's first suggestion, s", large["A new process's first suggestion"].milliseconds / 1000, 0.5)


if __name__ == "__main__":
    main()
