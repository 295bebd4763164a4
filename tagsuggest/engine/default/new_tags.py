"""Words of the text that could become tags."""

from collections.abc import Iterator
from itertools import islice, pairwise

from tagsuggest.engine.default.clues import Clues
from tagsuggest.engine.text import STOP_WORDS, tag_form, word_term

NEW_WORDS, NEW_PHRASES = 8, 3
_LONGEST = 30

# Words that make poor new tags. Unlike stop words they still count as evidence, and still find a tag that exists.
FILLER = STOP_WORDS | frozenset(
    "about after all also any can could did do does get he her here his how it just me more most my no not now off "  # noqa: SIM905
    "one only out over she should some up us use using very via vs what when where who why without "
    # The commonest of German, Dutch, French, Spanish, Italian, Portuguese and Russian.
    "auf aus bei das dem den der die ein eine für ist nicht sich und von wie zu zum zur een het met niet van voor "
    "au aux avec ce dans de des du en est et la le les pour que qui sur un une como con del el las los para por una "
    "che come da dei della di il non per não em uma в для и из как на не о от по с что это".split()
)
_OPENS_A_NAME = frozenset({"de", "el", "la", "las", "le", "los", "van", "von"})


def new_tags(clues: Clues, taken: set[int], joiner: str | None) -> list[str]:
    """The weightiest words, and with a `joiner` pairs of the title's. `taken` holds the names of tags that exist."""

    taken = set(taken)

    def unknown(spellings: Iterator[str]) -> Iterator[str]:
        for tag in spellings:
            if (name := tag_form(tag).name) in clues.names and name not in taken:
                taken.add(name)
                yield tag

    by_weight = (clues.words[at] for at in (-clues.weights[clues.word_rows]).argsort(kind="stable").tolist())
    words = (clues.as_written(word) for word in by_weight if _could_be_tag(word) and word_term(word) not in taken)
    tags = list(islice(unknown(filter(None, words)), NEW_WORDS))
    if joiner is not None:
        pairs = (pair for pair in pairwise(clues.page.title) if _can_be_joined(*pair))
        tags += islice(unknown(joiner.join(map(clues.as_written, pair)) for pair in pairs), NEW_PHRASES)
    return tags


def _could_be_tag(word: str) -> bool:
    return word not in FILLER and len(word) < _LONGEST and not word.isdigit() and (len(word) > 1 or not word.isascii())


def _can_be_joined(first: str, second: str) -> bool:
    if not ((_could_be_tag(first) or first in _OPENS_A_NAME) and _could_be_tag(second)):
        return False
    # Only scripts with capitals put spaces between all their words.
    return all(word.isalnum() and word.islower() for word in (first, second))
