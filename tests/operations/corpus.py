"""Small seeded sites with planted topics."""

import random
from datetime import UTC, datetime, timedelta

from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts

THEMES = {
    "cooking": ["recipe", "bread", "oven", "flour", "soup"],
    "travel": ["train", "island", "hostel", "ferry", "mountain"],
    "python": ["django", "asyncio", "typing", "pandas", "wheel"],
}
START = datetime(2024, 1, 1, tzinfo=UTC)


def random_post(rng, number, **fixed):
    """The keyword arguments of `save_post`, without the user."""
    theme = rng.choice(list(THEMES))
    words = rng.sample(THEMES[theme], 3)
    return {
        "url": f"https://{theme}.test/{number}",
        "title": " ".join(words).capitalize(),
        "tags": [theme, *words[: rng.randint(1, 2)]],
        "public": True,
        "created": START + timedelta(hours=rng.randrange(500)),
        **fixed,
    }


def fill(users, count=45, seed=0, first=0, **fixed):
    rng = random.Random(seed)
    save_drafts(Draft(rng.choice(users).pk, **random_post(rng, first + number, **fixed)) for number in range(count))
