"""A resource's document, as the papers see it: the words and the tags of the posts on it."""

from collections import Counter
from dataclasses import dataclass

from tagsuggest import limits
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.text import STOP_WORDS, words
from tagsuggest.engine.view import Query, View

# The default method learns to discount such words. The papers' methods rank by frequency, and would put them first.
_FUNCTION_WORDS = STOP_WORDS | frozenset(
    "about after all also any because before being both can could did do does doing each get got he her here him his "  # noqa: SIM905
    "how just may me might more most much must my no not now off one only other out over own same she should some "
    "such those through too under up us very via vs what when where while who why without".split()
)


def clean_words(title: str, description: str) -> list[str]:
    """Folded words, without stop words, punctuation, numbers, or anything too long to be a tag."""
    text = f"{title[: limits.ANALYSED_TITLE_LENGTH]}\n{description[: limits.ANALYSED_DESCRIPTION_LENGTH]}"
    return [
        word
        for word in words(text)
        if word not in _FUNCTION_WORDS and not word.lstrip(".").isdecimal() and len(word) <= limits.TAG_LENGTH
    ]


@dataclass(frozen=True)
class Resource:
    """Words and tags are both counted under `tag_id`, so that a word meets the tag that is spelled like it."""

    words: Counter[int]
    spellings: dict[int, str]  # of the words
    tags: Counter[int]  # with those chosen now
    chosen: set[int]
    given_by_asker: set[int]

    @property
    def is_empty(self) -> bool:
        return not (self.words or self.tags)


def read_resource(query: Query, view: View) -> Resource:
    """From the posts on the URL that the asker can see, and what is being submitted."""
    entries = view.entries_on(query.url)
    texts = Counter([(query.title, query.description), *((entry.title, entry.description) for entry in entries)])
    counts: Counter[str] = Counter()
    for text, copies in texts.items():
        counts.update(clean_words(*text) * copies)
    chosen = set(map(tag_id, query.tags))
    return Resource(
        words=Counter({tag_id(word): count for word, count in counts.items()}),
        spellings={tag_id(word): word for word in counts},
        tags=Counter([*chosen, *(tag_id(tag) for entry in entries for tag in entry.tags)]),
        chosen=chosen,
        given_by_asker={tag_id(tag) for entry in entries if entry.owner == view.owner for tag in entry.tags},
    )
