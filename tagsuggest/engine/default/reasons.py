"""One true sentence for a suggestion: the strongest piece of its evidence, with the counts that the index gave."""

from collections.abc import Iterator

from tagsuggest.engine.default.clues import PLACES
from tagsuggest.engine.default.evidence import Evidence
from tagsuggest.engine.default.features import Candidates
from tagsuggest.engine.text import is_unspaced
from tagsuggest.engine.view import Translations
from tagsuggest.engine.vocabulary import NAME

# How much a share of the posts on the URL, on the site, with a word and with a chosen tag each explains.
_URL, _SITE, _WORD, _CHOSEN = 3.0, 1.3, 0.8, 1.3


def explain(candidates: Candidates, column: int) -> str:
    wording = candidates.view.translations
    phrase = candidates.clues.names.get(candidates.forms.item(column, NAME))
    sources = [source for source in (candidates.own, candidates.public) if source and source.uses.item(column)]
    strength, row, source = max(_grounds(sources, column), default=(0, 0, None), key=lambda ground: ground[0])
    if phrase and strength < 0.75:
        return _spelled_out(candidates, phrase, wording)
    source = source or sources[0]
    is_own = source is candidates.own and not candidates.is_team
    if strength < 0.04 or strength < source.uses.item(column) / source.index.size:
        return how_often(int(source.uses.item(column)), is_own, wording)
    return _with_term(candidates, source, row, column, is_own, wording)


def _grounds(sources: list[Evidence], column: int) -> Iterator[tuple[float, int, Evidence]]:
    for order, source in enumerate(sources):
        shares = source.shares[:, column].tolist()
        end = source.word_rows.stop
        # The asker's own history comes first, and says more to them.
        discount = 0.6 if order else 1
        yield shares[0] * _URL * discount, 0, source
        yield shares[PLACES - 1] * _SITE * discount, PLACES - 1, source
        for begin, stop, weight in ((PLACES, end, _WORD), (end, len(shares), _CHOSEN)):
            if stop > begin:
                best = max(shares[begin:stop])
                yield best * weight * discount, shares.index(best, begin), source


def _spelled_out(candidates: Candidates, phrase: tuple[str, ...], wording: Translations) -> str:
    page, quoted = (
        candidates.clues.page,
        {"words": " ".join(candidates.clues.as_written(word) or word for word in phrase)},
    )
    for text, message in (
        (page.title, wording.gettext("The title mentions “%(words)s”")),
        (page.description, wording.gettext("The description mentions “%(words)s”")),
    ):
        if f" {' '.join(phrase)} " in f" {' '.join(text)} ":
            return message % quoted
    if phrase[0] in page.url:
        return wording.gettext("The address mentions “%(words)s”") % quoted
    return wording.gettext("The text mentions “%(words)s”") % quoted


def how_often(count: int, is_own: bool, wording: Translations) -> str:
    if is_own:
        message = wording.ngettext("You used it on %(count)s post", "You used it on %(count)s posts", count)
    else:
        message = wording.ngettext("It is on %(count)s shared post", "It is on %(count)s shared posts", count)
    return message % {"count": f"{count:,}"}


def _with_term(
    candidates: Candidates, source: Evidence, row: int, column: int, is_own: bool, wording: Translations
) -> str:
    clues, count = candidates.clues, int(source.counts.item(row, column))
    # The index reads only a term's newest posts.
    is_exact = source.read.item(row) == source.totals.item(row)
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
