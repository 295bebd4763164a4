"""What a method is given: the question, and all that the asker may see."""

import gettext
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.document import Entry
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.mixing import Mixing
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.errors import NotTrained

if TYPE_CHECKING:
    from tagsuggest.engine.semantic.features import Semantics


class Query(NamedTuple):
    """`tags` are those already chosen, and `now` is in Unix seconds."""

    url: str
    title: str
    description: str
    tags: Sequence[str]
    now: float

    def after_a_pause(self) -> "Query":
        """For an old post, which is no part of what its owner is busy with today."""
        return self._replace(now=self.now + 365 * 86_400)


class Translations(Protocol):
    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


def no_model(name: str) -> Arrays:
    raise NotTrained(f"The {name} model is not trained yet. Run `manage.py tagsuggest_retrain`.")


@dataclass(slots=True)
class View:
    """`own` holds all of the asker's posts, and `public` everyone's public ones, the asker's among them."""

    own: Index
    public: Index
    owner: int
    model: Callable[[str], Arrays] = no_model  # a trained part by name, or `NotTrained`
    entries_on: Callable[[str], Sequence[Entry]] = lambda url: ()  # the newest posts on a URL, as the asker sees them
    blocked: Collection[int] = ()  # ids of tags never to suggest
    aliases: Mapping[int, str] = field(default_factory=dict)  # ids of merged tags, and what to suggest instead
    new_tags: bool = True
    floor: float = 0  # no lower score will be shown, so a method may stop there
    guesses: bool = True  # whether to offer tags that nothing ties to the page
    translations: Translations = field(default_factory=gettext.NullTranslations)
    mixing: Mixing = field(default_factory=Mixing)
    semantics: Callable[["View"], "Semantics | None"] = lambda view: None

    def allowed_as(self, tag: int) -> int | None:
        """The id of the tag, or of the one that the asker merged it into. None if that is blocked."""
        tag = tag_id(self.aliases[tag]) if tag in self.aliases else tag
        return None if tag in self.blocked else tag

    def spelling(self, tag: int) -> str | None:
        """The asker's own spelling, else the public one. None if no post that the asker can see has the tag."""
        return self.own.tags.spelling(tag) or self.public.tags.spelling(tag)


Method = Callable[[Query, View], Iterator[Suggestion]]
