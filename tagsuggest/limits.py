"""Stated limits. Input past one is refused; long text is stored whole, and only its opening is analysed."""

URL_LENGTH = 8192
TAG_LENGTH = 200
TAGS_PER_POST = 200
SUGGESTIONS = 100
BATCH = 100
SCOPE_LENGTH = 100
BLOCKED_TAGS = 2000
REQUEST_BYTES = 2 * 1024 * 1024

ANALYSED_TITLE_LENGTH = 500
ANALYSED_DESCRIPTION_LENGTH = 2000
