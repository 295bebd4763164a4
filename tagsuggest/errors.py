"""The exceptions that callers may catch."""


class TagsuggestError(Exception):
    """The base of every error that this app raises on purpose."""


class InvalidInput(TagsuggestError, ValueError):
    """An argument is malformed or past a limit. Nothing was changed."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class NotTrained(TagsuggestError):
    """The method needs a model that no run has published."""


class BrokenModel(NotTrained):
    """A stored model is missing, damaged, or of a format that this version cannot read."""


class RunFailed(TagsuggestError):
    """A retraining ended without publishing its models."""
