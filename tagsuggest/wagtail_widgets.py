"""Apart from the other widgets because it imports Wagtail."""

from wagtail.admin.widgets import AdminTagWidget

from tagsuggest.widgets import Suggesting


class WagtailTagInput(Suggesting, AdminTagWidget):  # type: ignore[misc]
    """Wagtail's own tag field, with suggestions under it and ranked completions in its menu."""

    syntax = "tag-it"
