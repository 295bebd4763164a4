"""Tag suggestions for Django. Each name loads its module when first used, so importing this is cheap."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tagsuggest.errors import InvalidInput, NotTrained

if TYPE_CHECKING:
    from tagsuggest.engine.suggestion import Suggestion
    from tagsuggest.registration import register
    from tagsuggest.services.posts import delete_post, save_post
    from tagsuggest.services.related import related
    from tagsuggest.services.similarity import similarity
    from tagsuggest.services.suggestions import complete, suggest
    from tagsuggest.training.working import retrain

__all__ = [
    "InvalidInput",
    "NotTrained",
    "Suggestion",
    "complete",
    "delete_post",
    "register",
    "related",
    "retrain",
    "save_post",
    "similarity",
    "suggest",
]

_MODULES = {
    "Suggestion": "engine.suggestion",
    "complete": "services.suggestions",
    "delete_post": "services.posts",
    "register": "registration",
    "related": "services.related",
    "retrain": "training.working",
    "save_post": "services.posts",
    "similarity": "services.similarity",
    "suggest": "services.suggestions",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'tagsuggest' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"tagsuggest.{_MODULES[name]}"), name))
