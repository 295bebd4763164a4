"""How alike two tags are."""

from tagsuggest.engine.keys import tag_key
from tagsuggest.engine.similarity import Similarity
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.cleaning import clean_tag
from tagsuggest.services.live import open_view


def similarity(tag_a: str, tag_b: str, *, scope: str = DEFAULT_SCOPE) -> float:
    """From 0 to 1: by WordNet if both tags are English nouns, else by how the scope's public posts use them."""
    first, second = tag_key(clean_tag(tag_a, "tag_a")), tag_key(clean_tag(tag_b, "tag_b"))
    if not (first and second):
        return 0.0
    with open_view(None, scope) as view:
        return Similarity(view.public)(first, second)
