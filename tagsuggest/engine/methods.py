"""Every method by name."""

from tagsuggest.engine import cooccurrence, default, hybrid
from tagsuggest.engine.view import Method

METHODS: dict[str, Method] = {"default": default.rank, **hybrid.METHODS, "cooccurrence": cooccurrence.rank}
