from tagsuggest.engine.document import Entry, analyse
from tagsuggest.engine.index import Index
from tagsuggest.engine.view import Query, View

ASKER, OTHER = 11, 22

THEMES = {
    "baking": (["bread", "sourdough", "flour", "oven"], ["loaf", "crumb", "crust", "starter", "knead", "dough"]),
    "sailing": (["boats", "rigging", "tides", "harbour"], ["keel", "mast", "anchor", "rudder", "jib", "mooring"]),
    "stars": (["astronomy", "telescope", "comets", "nebula"], ["orbit", "lens", "eclipse", "dusk", "meteor", "sky"]),
}


def post(url, title="", tags="", owner=OTHER):
    return Entry(owner, url, title, "", tags.split(), 0.0)


def ask(url="", title="", tags=""):
    return Query(url, title, "", tags.split(), 0.0)


def view_of(public=(), private=(), models=None, **fields):
    """What `ASKER` sees. The private posts are theirs."""
    entries = [*public, *(entry._replace(owner=ASKER) for entry in private)]
    documents = [analyse(entry._replace(created=number), source=100 + number) for number, entry in enumerate(entries)]
    if models is not None:
        fields["model"] = models.__getitem__
    return View(
        own=Index.build(document for document in documents if document.owner == ASKER),
        public=Index.build(documents[: len(public)]),
        owner=ASKER,
        entries_on=lambda url: [entry for entry in entries if url and entry.url == url],
        **fields,
    )


def scores(method, query, view):
    return {suggestion.tag: suggestion.score for suggestion in method(query, view)}


def themed_posts(random, each):
    """Posts that keep to one theme's tags and words, as (theme, url, title, tags)."""
    return [
        (theme, f"item:{theme}:{number}", " ".join(random.sample(words, 4)), random.sample(tags, 3))
        for number in range(each)
        for theme, (tags, words) in THEMES.items()
    ]


def no_progress(done, total):
    pass
