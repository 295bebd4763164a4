import io

from tagsuggest.formats.reading import read
from tagsuggest.formats.records import Options


def read_text(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read(io.BytesIO(data), Options(**options))


def records_of(content, **options):
    return read_text(content, **options)[0]


def only_record(content, **options):
    [record] = records_of(content, **options)
    return record


def counts(tallies):
    return {reason: tally.count for reason, tally in tallies.items()}


def netscape(*lines):
    return "\n".join(["<!DOCTYPE NETSCAPE-Bookmark-file-1>", "<H1>Bookmarks</H1>", "<DL><p>", *lines, "</DL><p>", ""])


def link(attributes="", url="https://e.test/", title="Title"):
    return f'<DT><A HREF="{url}" {attributes}>{title}</A>'
