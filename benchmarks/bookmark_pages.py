"""CPU time and queries of each bookmark page as a generated site grows.

"reader" always has 500 bookmarks. "collector" has a tenth of the site, and 100 others share the rest.
"""

import argparse
import time
from itertools import islice
from statistics import median

from django.contrib.auth import get_user_model
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.http import urlencode
from tqdm import tqdm

from benchmarks.example_site import example_site
from benchmarks.importing import bookmarks
from benchmarks.tables import print_table


def owner_of(number: int) -> str:
    return "collector" if number % 10 == 0 else "reader" if number % 10 == 1 and number < 5000 else f"u{number % 100}"


def measure(name: str) -> dict[str, str]:
    from tagsuggest.services.bookmarks import bookmarks_of, most_used_tags

    user = get_user_model().objects.get(username=name)
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    post = bookmarks_of(user).earliest("created")
    pages = {
        "list": "/",
        "commonest tag": f"/?{urlencode({'tag': most_used_tags(user, 1)[0][0]})}",
        "search, common word": f"/?q={most_used_tags(user, 1)[0][0]}",
        "search, no match": "/?q=xyzzy",
        "bookmark": f"/{post.pk}/",
        "edit": f"/{post.pk}/edit/",
    }
    results = {}
    for page, address in pages.items():
        times = []
        for _ in range(9):
            start = time.process_time()
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            times.append(time.process_time() - start)
        results[f"{name}: {page}"] = f"{median(times) * 1000:.0f} ms, {len(queries)} queries"
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[5_000, 500_000])
    sizes = sorted(parser.parse_args().sizes)
    with example_site():
        from tagsuggest.models.base import chunked
        from tagsuggest.services.posts import Draft, save_drafts
        from tagsuggest.services.snapshots import publish_index

        users = {name: get_user_model().objects.create(username=name).pk for name in set(map(owner_of, range(6000)))}
        drafts = (
            Draft(users[owner_of(number)], one.url, one.title, one.description, one.tags, True, one.time)
            for number, one in enumerate(tqdm(bookmarks(sizes[-1]), total=sizes[-1], disable=None))
        )
        columns = []
        for size, before in zip(sizes, [0, *sizes], strict=False):
            for chunk in chunked(islice(drafts, size - before), 5000):
                save_drafts(chunk)
            publish_index("default")
            columns.append(measure("reader") | measure("collector"))
    rows = [[page, *(column[page] for column in columns)] for page in columns[0]]
    print_table(["Page", *(f"{size:,} posts" for size in sizes)], rows)


if __name__ == "__main__":
    main()
