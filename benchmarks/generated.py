"""A generated site with a long tail, in a folder of its own."""

import json
import os
import random
from bisect import bisect
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any

import django
from tqdm import tqdm

HOARDER = "hoarder"  # has a twentieth of the posts


def zipf(count: int, exponent: float = 1) -> Callable[[random.Random], int]:
    weights = list(accumulate((rank + 3) ** -exponent for rank in range(count)))
    return lambda chance: bisect(weights, chance.random() * weights[-1])


def posts(size: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Users, pages, hosts, subjects, words and tags all follow Zipf's law. Four posts in five are public."""
    letters = random.Random(0)
    words = ["".join(letters.choices("etaoinshrdlucm", k=letters.randint(3, 10))) for _ in range(300_000)]
    a_user, a_page, a_host = zipf(size // 50, 0.7), zipf(size * 3, 0.7), zipf(50_000)
    a_subject, a_word, a_term = zipf(2000, 0.8), zipf(len(words)), zipf(150, 1.3)
    chance = random.Random(seed)
    for number in range(size):
        is_hoarded = number % 20 == 0
        page_number = size * 3 + number if is_hoarded else a_page(chance)
        page = random.Random(page_number)
        subject = a_subject(page) * 150
        about = [words[subject + a_term(page)] for _ in range(4)]
        tags = [*chance.sample(about, chance.randint(1, 3)), words[subject + a_term(chance)]]
        yield {
            "user": HOARDER if is_hoarded else f"user-{a_user(chance)}",
            "url": f"https://{words[a_host(page)]}.test/{about[0]}/{page_number}",
            "title": " ".join([*about[:3], *(words[a_word(page)] for _ in range(4))]),
            "description": " ".join(words[a_word(chance)] for _ in range(chance.choice((0, 0, 10, 25)))),
            "tags": [*tags, words[a_word(chance)]] if chance.random() < 0.2 else tags,
            "time": (datetime(2010, 1, 1, tzinfo=UTC) + timedelta(days=5000 * number / size)).isoformat(),
            "public": chance.random() < 0.8,
        }


def write_posts(folder: Path, size: int) -> Path:
    path = folder / "posts.jsonl"
    with path.open("w") as file:
        file.writelines(json.dumps(post) + "\n" for post in tqdm(posts(size), "Generating", size, disable=None))
    return path


def open_site(folder: Path) -> None:
    """Make this process the example site, with its database and its cache in the folder."""
    os.environ.update(DJANGO_SETTINGS_MODULE="project.settings", DEMO_DIR=str(folder), XDG_CACHE_HOME=str(folder))
    django.setup()
