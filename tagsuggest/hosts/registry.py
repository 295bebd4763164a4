"""The registered models, and the scopes that they make."""

from typing import Any

from tagsuggest.hosts.arguments import wrong
from tagsuggest.hosts.host import Host
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.access import Policy, set_policy

hosts: dict[str, Host] = {}


def add(host: Host) -> bool:
    """False for a call that was made before: Django may run an app's `ready` twice."""
    if known := hosts.get(host.name):
        if _call(known) == _call(host):
            return False
        raise wrong(host.model, "tags", "these tags are already registered, with other arguments. Remove one call.")
    if isinstance(host.scope, str):
        sharing = [*named(host.scope), host]
        if any(other.model is host.model for other in sharing[:-1]):
            raise wrong(host.model, "scope", f"another of its fields has {host.scope!r}. Give this one its own scope.")
        if sharing[0].new_tags != host.new_tags:
            raise wrong(host.model, "new_tags", f"{sharing[0].label} shares the scope and differs. Make them agree.")
        # Suggestions draw on all of a scope's models, so the asker needs the right to each.
        set_policy(host.scope, Policy(lambda user: all(each.may_use(user) for each in sharing), host.new_tags))
    hosts[host.name] = host
    return True


def _call(host: Host) -> list[Any]:
    return [getattr(value, "__code__", value) for value in (*host.given.values(), host.scope, host.new_tags)]


def scopes() -> list[str]:
    """The scopes that `register` calls name. Those that a function gives are known only by their posts."""
    return sorted({host.scope for host in hosts.values() if isinstance(host.scope, str)})


def named(scope: str) -> list[Host]:
    return [host for host in hosts.values() if host.scope == scope]


def is_reserved(scope: str) -> bool:
    """A scope with a policy of its own, into which no function may put objects."""
    return scope == DEFAULT_SCOPE or bool(named(scope))


def feeding(scope: str) -> list[Host]:
    """The models that may have objects in this scope."""
    return named(scope) if is_reserved(scope) else [host for host in hosts.values() if callable(host.scope)]


def meant_by(name: str) -> Host | None:
    """The one registration with this scope or this model label, if there is just one."""
    by_label = [host for host in hosts.values() if host.label == name]
    found = [host for host in by_label if host.scope == name] or by_label or (name != DEFAULT_SCOPE and named(name))
    return found[0] if found and len(found) == 1 else None


def host_of(object_id: str) -> tuple[Host | None, str]:
    """A post's registered model, and its object's primary key."""
    name, _, pk = object_id.partition(":")
    return hosts.get(name), pk
