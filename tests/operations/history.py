"""Random writes of every kind. As a script, it makes them from a process of its own."""

import random
import sys
from contextlib import suppress

import django


class RollBack(Exception):
    pass


def write_something(rng, users, ask=lambda: None):
    from django.db import transaction

    import tagsuggest
    from tagsuggest.models import Post, PostTag
    from tagsuggest.services.drafts import Draft
    from tagsuggest.services.posts import save_drafts
    from tests.operations.corpus import random_post

    user = rng.choice(users)
    post = random_post(rng, rng.randrange(6), public=rng.random() < 0.7)
    stored = Post.objects.filter(owner=user, url=post["url"])
    match rng.choice(["save", "save", "save", "hide", "delete", "share", "retitle", "untag", "roll back"]):
        case "save":
            tagsuggest.save_post(user, **post)
        case "hide":
            save_drafts([Draft(user.pk, **post, hidden=post["tags"][:1])])
        case "delete":
            tagsuggest.delete_post(user, post["url"])
        case "share":
            stored.update(public=post["public"])
        case "retitle":
            stored.update(title=post["title"], created=post["created"])
        case "untag":
            PostTag.objects.filter(post__in=stored, position=1).delete()
        case "roll back":
            with suppress(RollBack), transaction.atomic():
                write_something(rng, [user])
                ask()
                raise RollBack


if __name__ == "__main__":
    django.setup()
    from django.contrib.auth.models import User

    chance, own = random.Random(sys.argv[1]), list(User.objects.filter(username__in=sys.argv[2:]))
    for _ in range(150):
        write_something(chance, own)
