from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import owner_id
from tagsuggest.engine.memory import MemorySite, Sample


def post(user, url, tags, *, public=True, time=1):
    return Sample(Entry(owner_id(user), url, "", "", tags.split(), time), public)


def view_of(*posts, user="ann"):
    return MemorySite(posts).view(owner_id(user))
