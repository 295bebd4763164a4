"""Tags that are on nearly all of one person's tagged posts, such as `imported`, or their only subject so far.

The net takes such a tag for a sure thing, but it may say only which posts got tagged.
"""

import numpy as np

from tagsuggest.engine.arrays import Array
from tagsuggest.engine.default.clues import PLACES, Clues
from tagsuggest.engine.default.features import Candidates
from tagsuggest.engine.default.new_tags import FILLER
from tagsuggest.engine.index import Index, owner_term
from tagsuggest.engine.keys import NOBODY, tag_id
from tagsuggest.engine.text import tag_form
from tagsuggest.engine.view import Query, View

NEARLY_ALL = 0.8
# A stranger's tag with fewer uses, or on a smaller share of the public posts, seldom reaches a list unasked.
FEWEST_USES, SMALLEST_SHARE = 50, 0.05
_POSTS_READ = 50


def is_blanket(tag: str, query: Query, view: View) -> bool:
    """On the asker's history, or on the site's if they have none, with nothing on the page to speak for it."""
    index = view.own if view.own.size else view.public
    return index.tags.uses_of(tag_id(tag)) > NEARLY_ALL * index.size and not _speaks_for(Clues(query), tag, index)


def is_strangers_blanket(candidates: Candidates, column: int) -> bool:
    """The same on one other person's public posts, for a tag that hardly anyone else uses."""
    if not candidates.public:
        return False
    public, tag = candidates.view.public, candidates.ids.item(column)
    uses, *own_uses = candidates.evidence.uses[:, 0, column].tolist()
    if any(own_uses) or uses < max(FEWEST_USES, SMALLEST_SHARE * public.size):
        return False
    posts = public.newest(tag, _POSTS_READ)
    owner = public.owner_term_of(posts.item(len(posts) // 2))
    if owner == owner_term(NOBODY) or not NEARLY_ALL < uses / public.count(owner) < 1 / NEARLY_ALL:
        return False
    is_theirs = _share_with(owner, posts, public) > NEARLY_ALL
    return is_theirs and not _speaks_for(candidates.clues, public.tags.spelling(tag) or "", public)


def _speaks_for(clues: Clues, tag: str, index: Index) -> bool:
    """Whether the page names the tag, or has its site or a word in common with most of the tag's posts."""
    if tag_form(tag).name in clues.names:
        return True
    posts = index.newest(tag_id(tag), _POSTS_READ)
    words = [term for term, word in clues.page.words.items() if word not in FILLER]
    return any(_share_with(term, posts, index) > 0.5 for term in (*clues.terms[:PLACES], *words))


def _share_with(term: int, posts: Array, index: Index) -> float:
    return float(np.isin(posts, index.newest(term, 8 * _POSTS_READ)).mean())
