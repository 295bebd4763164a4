"""Firefox's JSON backup: a tree of folders, bookmarks and separators."""

from collections.abc import Iterator
from typing import Any

from tagsuggest.formats.fields import entry_from
from tagsuggest.formats.records import RawEntry, check_nesting

NOT_BOOKMARKS = ("text/x-moz-place-container", "text/x-moz-place-separator")


def read(root: dict[str, Any]) -> Iterator[RawEntry]:
    for number, (node, path) in enumerate(_bookmarks(root, ()), start=1):
        entry = entry_from(node, f"entry {number}")
        entry.tag_separator = ","
        entry.description = _description(node)
        names = [str(folder.get("title") or "") for folder in path if "root" not in folder]
        # Older backups keep tags as folders, each holding a copy of its bookmarks.
        if any(folder.get("root") == "tagsFolder" for folder in path):
            entry.tags = names
        else:
            entry.folders = names
        yield entry


def _bookmarks(
    node: dict[str, Any], path: tuple[dict[str, Any], ...]
) -> Iterator[tuple[dict[str, Any], tuple[dict[str, Any], ...]]]:
    check_nesting(len(path))
    if "children" in node:
        for child in _objects(node["children"]):
            yield from _bookmarks(child, (*path, node))
    elif node.get("type") not in NOT_BOOKMARKS:
        yield node, path


def _description(node: dict[str, Any]) -> str:
    for annotation in _objects(node.get("annos")):
        if annotation.get("name") == "bookmarkProperties/description":
            return str(annotation.get("value") or "")
    return ""


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item if isinstance(item, dict) else {} for item in value] if isinstance(value, list) else []
