"""One true sentence for a suggestion: the strongest piece of its evidence, with the counts that the index gave."""

from tagsuggest.engine.default.clues import PLACES
from tagsuggest.engine.default.features import Candidates
from tagsuggest.engine.default.new_tags import FILLER
from tagsuggest.engine.text import is_unspaced
from tagsuggest.engine.view import Translations
from tagsuggest.engine.vocabulary import NAME

# How much a share of the posts on the URL, on the site, with a word and with a chosen tag each explains.
_URL, _SITE, _WORD, _CHOSEN = 3.0, 1.3, 0.8, 1.3


class Reasons:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        if candidates.lookups:
            clues = candidates.clues
            weights = [_URL, 0, 0, _SITE] + list(map(_weight_of, clues.words)) + [_CHOSEN] * len(clues.chosen)
            self._strengths = candidates.evidence.shares.mT * weights
            self._best_terms = self._strengths.argmax(2)

    def of(self, column: int) -> str:
        candidates = self._candidates
        wording = candidates.view.translations
        phrase = candidates.clues.names.get(candidates.forms.item(column, NAME))
        strength, row, at = self._strongest(column)
        if phrase and strength < 0.75:
            return _spelled_out(candidates, phrase, wording)
        lookup, uses = candidates.lookups[at], int(candidates.evidence.uses.item(at, 0, column))
        is_own = lookup is candidates.own and not candidates.is_team
        if strength < 0.04 or strength < uses / lookup.index.size:
            return how_often(uses, is_own, wording)
        return _with_term(candidates, at, row, column, is_own, wording)

    def _strongest(self, column: int) -> tuple[float, int, int]:
        """The strength of the best ground, its term's row, and its lookup's position."""
        best, discount = (-1.0, 0, 0), 1.0
        # The asker's own history comes first, and says more to them.
        for at in reversed(range(len(self._candidates.lookups))):
            if self._candidates.evidence.uses.item(at, 0, column):
                row = self._best_terms.item(at, column)
                if (strength := self._strengths.item(at, column, row) * discount) > best[0]:
                    best = (strength, row, at)
                discount = 0.6
        return best


def _weight_of(word: str) -> float:
    """A function word explains nothing, and a pair of hiragana is mostly a piece of one."""
    return 0 if word in FILLER or "ぁ" <= word[0] <= "ゟ" else _WORD


def _spelled_out(candidates: Candidates, phrase: tuple[str, ...], wording: Translations) -> str:
    page = candidates.clues.page
    quoted = {"words": " ".join(candidates.clues.as_written(word) or word for word in phrase)}
    wanted = f" {' '.join(phrase)} "
    if wanted in f" {' '.join(page.title)} ":
        return wording.gettext("The title mentions “%(words)s”") % quoted
    if wanted in f" {' '.join(page.description)} ":
        return wording.gettext("The description mentions “%(words)s”") % quoted
    if phrase[0] in page.url:
        return wording.gettext("The address mentions “%(words)s”") % quoted
    return wording.gettext("The text mentions “%(words)s”") % quoted


def how_often(count: int, is_own: bool, wording: Translations) -> str:
    if is_own:
        message = wording.ngettext("You used it on %(count)s post", "You used it on %(count)s posts", count)
    else:
        message = wording.ngettext("It is on %(count)s shared post", "It is on %(count)s shared posts", count)
    return message % {"count": f"{count:,}"}


def _with_term(candidates: Candidates, at: int, row: int, column: int, is_own: bool, wording: Translations) -> str:
    clues, count = candidates.clues, int(candidates.evidence.counts.item(at, row, column))
    # The index reads only a term's newest posts.
    is_exact = candidates.lookups[at].lengths[row] == candidates.lookups[at].totals[row]
    values = {"count": f"{count}" if is_exact else wording.gettext("at least %(count)s") % {"count": count}}
    if row == 0:
        if is_own:
            return wording.gettext("You used it for this link")
        message = wording.ngettext(
            "It is on %(count)s shared bookmark of this link", "It is on %(count)s shared bookmarks of this link", count
        )
    elif row < PLACES and is_own:
        message = wording.ngettext(
            "You used it on %(count)s bookmark from this site",
            "You used it on %(count)s bookmarks from this site",
            count,
        )
    elif row < PLACES:
        message = wording.ngettext(
            "It is on %(count)s shared bookmark from this site",
            "It is on %(count)s shared bookmarks from this site",
            count,
        )
    elif row < clues.word_rows.stop:
        word = clues.words[row - PLACES]
        values["word"] = word if is_unspaced(word) else clues.as_written(word)
        if is_own:
            message = wording.ngettext(
                "You used it on %(count)s post that mentions “%(word)s”",
                "You used it on %(count)s posts that mention “%(word)s”",
                count,
            )
        else:
            message = wording.ngettext(
                "It is on %(count)s shared post that mentions “%(word)s”",
                "It is on %(count)s shared posts that mention “%(word)s”",
                count,
            )
    else:
        values["tag"] = clues.chosen[clues.terms[row]]
        if is_own:
            message = wording.ngettext(
                "You used it with “%(tag)s” on %(count)s post", "You used it with “%(tag)s” on %(count)s posts", count
            )
        else:
            message = wording.ngettext(
                "It stands with “%(tag)s” on %(count)s shared post",
                "It stands with “%(tag)s” on %(count)s shared posts",
                count,
            )
    return message % values
