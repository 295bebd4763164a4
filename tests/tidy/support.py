from datetime import UTC, datetime, timedelta

from tagsuggest.models import Post
from tagsuggest.services.backlog import batches
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts

# The habits below are so regular that any sound ranker is surer than this.
SURE = 0.4
HABITS = {"tea": "Brewing green tea", "trains": "Sleeper trains across Europe", "python": "Packaging a Python library"}


def url(topic, number):
    return f"https://{topic}.test/{number}"


def teach(user, each=12, **fields):
    """A history in which each site and title always gets the same tag."""
    start = datetime.now(UTC) - timedelta(days=each)
    save_drafts(
        Draft(user.pk, url(tag, f"old{n}"), title, tags=[tag], created=start + timedelta(days=n), **fields)
        for n in range(each)
        for tag, title in HABITS.items()
    )


def add_untagged(user, topic, count=1, **fields):
    drafts = [Draft(user.pk, url(topic, n), HABITS[topic], **fields) for n in range(count)]
    ids = save_drafts(drafts)
    return [Post.objects.get(pk=ids[draft.source]) for draft in drafts]


def bookmark(user, name, tags, **fields):
    (pk,) = save_drafts([Draft(user.pk, url("site", name), f"Page {name}", tags=tags, **fields)]).values()
    return Post.objects.get(pk=pk)


def tags_of(post):
    """Its tags in order, with ? after an unconfirmed one and . before a hidden one."""
    links = Post.objects.get(pk=post.pk).links.all()
    return [f"{'.' * link.hidden}{link.spelling}{'?' * (not link.chosen)}" for link in links]


def finish(batch):
    return {post: reason for refusals in batches.work(batch) for post, reason in refusals.items()}


def apply(user, threshold=SURE):
    batch = batches.plan(user.pk, threshold=threshold)
    batches.start(batch)
    finish(batch)
    return batch


def undo(batch):
    batches.start_undoing(batch)
    return finish(batch)
