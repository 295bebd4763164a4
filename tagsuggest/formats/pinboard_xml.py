"""The XML of Pinboard and Delicious: `<posts><post href=… /></posts>`."""

import io
import re
from collections.abc import Iterator

from tagsuggest.formats.fields import entry_from
from tagsuggest.formats.records import FileRefused, RawEntry, check_nesting


def recognises(text: str) -> bool:
    """Whether `<posts>` opens the document. A file that declares entities comes here too, to be refused."""
    first_tag = re.search(r"<([a-zA-Z]+|!ENTITY)", text)
    return first_tag is not None and first_tag[1] in ("posts", "!ENTITY")


def read(text: str) -> Iterator[RawEntry]:
    from defusedxml import DefusedXmlException, ElementTree

    depth = number = 0
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text.lstrip()), events=("start", "end")):
            depth += 1 if event == "start" else -1
            check_nesting(depth)
            if event == "end" and element.tag == "post":
                number += 1
                entry = entry_from(element.attrib, f"entry {number}")
                entry.tag_separator = " "
                yield entry
                element.clear()
    except DefusedXmlException:
        raise FileRefused("XML with entity declarations is refused. No bookmark export needs them.") from None
    except ElementTree.ParseError as error:
        raise FileRefused(f"The file is not valid XML: {error}. Correct it there, or export it again.") from None
