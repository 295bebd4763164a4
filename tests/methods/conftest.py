from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tests.methods.support import themed_posts

START = datetime(2024, 1, 1, tzinfo=UTC)


@pytest.fixture
def fill():
    """Save 36 posts on three themes, by the given users in turn."""

    def save(*users, **fields):
        save_drafts(
            Draft(users[number % len(users)].pk, url, title, "", tags, created=START + timedelta(days=number), **fields)
            for number, (_, url, title, tags) in enumerate(themed_posts(Random(0), 12))
        )

    return save
