"""Tags that are on nearly every tagged post, such as `imported`, or the one subject that someone has tagged so far."""

from collections.abc import Iterable

from tagsuggest.engine.default.clues import Clues
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.text import tag_form
from tagsuggest.engine.view import Query, View

NEARLY_ALL = 0.8


def blanket_tags(tags: Iterable[str], query: Query, view: View) -> set[str]:
    """Those that may say only which posts got tagged: the page neither names them nor is like most of those posts."""
    index = view.own if view.own.size else view.public
    suspects = [tag for tag in tags if index.count(tag_id(tag)) > NEARLY_ALL * index.size]
    if not suspects:
        return set()
    clues = Clues(query)
    if any(2 * index.count(term) > index.size for term in clues.terms):
        return set()
    return {tag for tag in suspects if tag_form(tag).name not in clues.names}
