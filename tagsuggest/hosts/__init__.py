"""Mirrors a site's own tagged models into posts. `tagsuggest.register` is the way in."""

from tagsuggest.hosts.registry import scopes
from tagsuggest.hosts.signals import refresh
from tagsuggest.hosts.syncing import sync, unsynced_scopes
from tagsuggest.hosts.writing import is_writable, may_change, write_tags

__all__ = ["is_writable", "may_change", "refresh", "scopes", "sync", "unsynced_scopes", "write_tags"]
