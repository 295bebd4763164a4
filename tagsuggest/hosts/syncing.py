"""The full reconciliation: the first load, and whatever no signal told of."""

from collections.abc import Callable
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from tagsuggest.hosts import registry
from tagsuggest.hosts.host import Host
from tagsuggest.hosts.mirror import log_failures, mirror
from tagsuggest.models import UNDATED, Post
from tagsuggest.models.base import chunked, database
from tagsuggest.models.changes import index_follows
from tagsuggest.services.posts import delete_sources


@dataclass
class Synced:
    objects: int = 0
    saved: int = 0
    deleted: int = 0
    failed: dict[str, Exception] = field(default_factory=dict)  # by object id
    scopes: set[str] = field(default_factory=set)  # those in which something changed


@index_follows()
def sync(
    scope: str | None = None, progress: Callable[[int, int], object] | None = None, *, publish: bool = True
) -> Synced:
    """Bring one scope's posts, or all, in line with the registered models. Only what differs is written."""
    hosts = list(registry.hosts.values()) if scope is None else registry.feeding(scope)
    result = Synced()
    work = {host: _keys(host, scope) for host in hosts}
    total = sum(map(len, work.values()))
    for host, pks in work.items():
        failed = {}
        for chunk in chunked(pks):
            outcome = mirror(host, chunk, UNDATED)
            result.objects += len(chunk)
            result.saved += len(outcome.saved)
            result.deleted += len(outcome.deleted)
            result.scopes |= outcome.scopes
            failed.update(outcome.failed)
            if progress:
                progress(result.objects, total)
        log_failures(host, failed)
        result.failed.update({host.object_id(pk): error for pk, error in failed.items()})
    _delete_unregistered(hosts, result)
    if publish and result.scopes:
        from tagsuggest.services.snapshots import publish_index  # loads NumPy

        for changed in sorted(result.scopes):
            publish_index(changed)
    return result


def unsynced_scopes() -> list[str]:
    """Scopes with a registered model that has more objects than posts."""
    hosts = [host for host in registry.hosts.values() if isinstance(host.scope, str)]
    return sorted({str(host.scope) for host in hosts if host.objects().count() > _posts(host).count()})


def _posts(host: Host) -> QuerySet[Post]:
    return Post.objects.using(database()).filter(object_id__startswith=host.object_id(""))


def _keys(host: Host, scope: str | None) -> list[str]:
    """The primary keys of the objects, and of those that only a post remembers."""
    pks = dict.fromkeys(map(str, host.objects().order_by("pk").values_list("pk", flat=True).iterator(5000)))
    for object_id, stored_in in _posts(host).values_list("object_id", "scope").iterator(5000):
        _, pk = registry.host_of(object_id)
        if scope in (None, stored_in) or isinstance(host.scope, str):
            pks[pk] = None
        else:
            pks.pop(pk, None)  # another tenant's
    return list(pks)


def _delete_unregistered(hosts: list[Host], result: Synced) -> None:
    """Posts left in these models' scopes by one that was renamed or is no longer registered."""
    scopes = {host.scope for host in hosts if isinstance(host.scope, str)} | result.scopes
    if scopes:
        known = Q(*[("object_id__startswith", host.object_id("")) for host in registry.hosts.values()], _connector=Q.OR)
        posts = Post.objects.using(database()).filter(scope__in=scopes).exclude(known | Q(object_id=""))
        left = dict(posts.values_list("source", "scope"))
        result.deleted += delete_sources(left)
        result.scopes.update(left.values())
