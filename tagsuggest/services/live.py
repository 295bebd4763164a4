"""This process's indexes and models, brought up to date before each use."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache, partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import translation

from tagsuggest.conf import config
from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.index import Index
from tagsuggest.engine.keys import owner_id, tag_id
from tagsuggest.engine.mixing import Mixing
from tagsuggest.engine.view import View, no_model
from tagsuggest.errors import BrokenModel, TagsuggestError
from tagsuggest.models import TagRule
from tagsuggest.models.base import database
from tagsuggest.models.changes import LONG_LOG, PUBLISHED, RULES
from tagsuggest.services import reading
from tagsuggest.services.access import policy
from tagsuggest.services.cleaning import clean_scope, user_pk
from tagsuggest.services.journal import Journal, Touched
from tagsuggest.services.own_indexes import MOST_USERS, OwnIndexes
from tagsuggest.services.parts import clear_cache, load_part
from tagsuggest.services.snapshots import INDEX, serving

if TYPE_CHECKING:
    from tagsuggest.engine.semantic.features import Semantics
    from tagsuggest.services.semantics import LiveSemantics

logger = logging.getLogger("tagsuggest")
CACHED_SCOPES = 64


class Rules(NamedTuple):
    blocked: set[int]
    aliases: dict[int, str]


class LiveScope:
    def __init__(self, scope: str) -> None:
        self.scope = scope
        self.lock = threading.RLock()
        self.forget()

    def forget(self) -> None:
        self._journal = Journal(self.scope)
        self._public: Index | None = None
        self._own = OwnIndexes()
        self._rules: dict[Any, Rules] = {}
        self._rule_owners: set[int] | None = None
        self._parts: dict[str, str] = {}
        self._models: dict[str, Arrays | BrokenModel] = {}
        self._semantics: LiveSemantics | None = None
        self._encoder_failed = False

    def view(self, user: Any) -> View:
        """Hold the lock for as long as the view is used."""
        pk, settings = user_pk(user), config()
        owner = owner_id(pk)
        try:
            public = self._catch_up()
        except BaseException:
            self.forget()  # half-applied changes would never be read again
            raise
        return View(
            Index.build() if pk is None else self._own.open(owner, self.scope, pk),
            public,
            owner,
            self.model,
            partial(reading.entries_on, self.scope, user),
            *self._rules_for(pk),
            new_tags=policy(self.scope).new_tags,
            translations=_wording(translation.get_language()),
            mixing=Mixing(settings.AGGREGATION, settings.KEYWORD_WEIGHT, settings.LOCAL_WEIGHT),
            semantics=partial(self._semantics_of, pk),
        )

    def model(self, name: str) -> Arrays:
        if name not in self._parts:
            return no_model(name)
        if name not in self._models:
            try:
                self._models[name] = load_part(self.scope, self._parts[name])
            except BrokenModel as error:
                latest = serving(self.scope)
                if latest and latest.parts.get(name, self._parts[name]) != self._parts[name]:
                    self._parts[name] = latest.parts[name]  # a publishing has just replaced it
                    return self.model(name)
                logger.error("Cannot load the %s model of the scope %r. %s", name, self.scope, error)
                self._models[name] = error
        loaded = self._models[name]
        if isinstance(loaded, BrokenModel):
            raise BrokenModel(str(loaded))
        return loaded

    def _semantics_of(self, pk: Any, view: View) -> "Semantics | None":
        if not config().ENCODER or "vectors" not in self._parts or self._encoder_failed:
            return None
        if self._semantics is None:
            try:
                from tagsuggest.services.semantics import LiveSemantics

                self._semantics = LiveSemantics(self.scope, self._parts["encoder"], self.model("vectors"))
            except (ImportError, TagsuggestError):
                logger.exception("The encoder does not load, so the plain ranker answers.")
                self._encoder_failed = True
                return None
        return self._semantics.of(view, pk)

    def _catch_up(self) -> Index:
        touched = self._journal.read()
        if self._public is not None and any(change.source == PUBLISHED for change in touched):
            self.forget()
            touched = self._journal.read()
        if self._public is None:
            # A version published since the log was read does no harm: the next read finds it, and starts again.
            self._public = self._published_index()
        if self._public is None or _quicker_to_build(self._public, touched, lambda change: change.public):
            self._public = Index.build(reading.public_documents(self.scope))
            self._own.clear()
            touched = [change for change in touched if change.source == RULES]
        if touched:
            self._apply(touched, self._public)
        return self._public

    def _published_index(self) -> Index | None:
        snapshot = serving(self.scope)
        self._parts = snapshot.parts if snapshot else {}
        clear_cache(self.scope, keep=self._parts.values())
        try:
            return Index(self.model(INDEX)) if INDEX in self._parts else None
        except BrokenModel:
            return None

    def _apply(self, touched: list[Touched], public: Index) -> None:
        latest = {change.source: change for change in touched if change.source not in (PUBLISHED, RULES)}
        if any(change.source == RULES for change in touched):
            self._rules, self._rule_owners = {}, None
        for owner in self._own.keys() & {change.owner for change in touched}:
            theirs = [change for change in touched if change.owner == owner and change.source in latest]
            if _quicker_to_build(self._own[owner], theirs, lambda change: True):
                del self._own[owner]
            else:
                for change in theirs:
                    self._own[owner].remove(change.source)
        for source in latest:
            public.remove(source)
        wanted = {change.source for change in touched if change.public or change.owner in self._own} & latest.keys()
        stored = [(source, latest[source].digest) for source in wanted if latest[source].digest is not None]
        for document in sorted(reading.documents(stored)):
            if document.owner in self._own and not self._own[document.owner].count(document.source):
                self._own[document.owner].add(document)
            if latest[document.source].public and (shared := document.shared()).tags:
                public.add(shared)

    def _rules_for(self, pk: Any) -> Rules:
        """Few users have rules of their own, and the others share the site's."""
        if self._rule_owners is None:
            self._rule_owners = set(map(owner_id, self._stored_rules().values_list("owner", flat=True).distinct()))
        pk = pk if owner_id(pk) in self._rule_owners else None
        if pk not in self._rules:
            found = Rules(set(), {})
            if owner_id(pk) in self._rule_owners:
                mine = self._stored_rules().filter(Q(owner=pk) | Q(owner=None)).order_by("created", "pk")
                for spelling, replacement in mine.values_list("spelling", "replacement"):
                    if replacement:
                        found.aliases[tag_id(spelling)] = replacement
                    else:
                        found.blocked.add(tag_id(spelling))
            if len(self._rules) >= MOST_USERS:
                self._rules.clear()
            self._rules[pk] = found
        return self._rules[pk]

    def _stored_rules(self) -> QuerySet[TagRule]:
        return TagRule.objects.using(database()).filter(scope=self.scope)


def _quicker_to_build(index: Index, touched: list[Touched], belongs: Callable[[Touched], bool]) -> bool:
    """Whether so many of an index's posts come or go that building it again takes less time."""
    many = LONG_LOG + index.size // 20
    return len(touched) > many and sum(belongs(change) or index.count(change.source) for change in touched) > many


@lru_cache(maxsize=32)
def _wording(language: str | None) -> Any:
    """Django's lookups for the active language, remembered, since each costs as much as the rest of a reason."""
    return SimpleNamespace(gettext=cache(translation.gettext), ngettext=lru_cache(1000)(translation.ngettext))


@lru_cache(maxsize=CACHED_SCOPES)
def _live_scope(alias: str, scope: str) -> LiveScope:
    return LiveScope(scope)


def forget_all() -> None:
    """Drop everything that this process has loaded."""
    _live_scope.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=forget_all)  # another thread may hold a lock at the fork


@contextmanager
def open_view(user: Any, scope: str, *, leaving_out: int | None = None) -> Iterator[View]:
    """All that the user may see in the scope, as of now. Other threads wait, so leave the block soon.

    `leaving_out` is the source of a post that is being edited, and must not vote for itself.
    """
    live = _live_scope(database(), clean_scope(scope))
    with live.lock:
        view = live.view(user)
        if leaving_out is None:
            yield view
            return
        view.entries_on = partial(reading.entries_on, scope, user, leaving_out=leaving_out)
        with ExitStack() as stack:
            for index in (view.own, view.public):
                stack.enter_context(index.without(leaving_out))
            yield view
