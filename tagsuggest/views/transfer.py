"""The page that imports an uploaded file, and the downloads that it offers."""

from http import HTTPStatus
from itertools import chain
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from tagsuggest.errors import InvalidInput
from tagsuggest.formats.records import Options
from tagsuggest.formats.writing import WRITERS
from tagsuggest.services.backlog.proposing import untagged
from tagsuggest.services.bookmarks import bookmarks_of
from tagsuggest.services.exporting import bookmarks, records
from tagsuggest.services.importing import Summary, import_file
from tagsuggest.views.base import bookmark_page

# The request does the work, and must end before a web server's usual 30 seconds are up.
UPLOAD_BYTES = 32_000_000
UPLOAD_ENTRIES = 50_000
FROM_THE_FILE = ("", _("Tell from the file"))


class ImportForm(forms.Form):
    file = forms.FileField(label=_("Export file"))
    folders_as_tags = forms.BooleanField(label=_("Use folder names as tags"), required=False)
    public = forms.BooleanField(
        label=_("Share the new bookmarks"),
        help_text=_("Those that the file marks private stay private."),
        required=False,
    )
    encoding = forms.CharField(
        label=_("Encoding"),
        help_text=_("Only for a file that is not UTF-8. Excel's CSV is cp1252 in Western Europe and the Americas."),
        max_length=40,
        required=False,
    )
    date_order = forms.ChoiceField(
        label=_("Date order"),
        choices=[FROM_THE_FILE, ("day-first", _("Day first: 31/12")), ("month-first", _("Month first: 12/31"))],
        required=False,
    )
    tag_separator = forms.ChoiceField(
        label=_("Tag separator"),
        choices=[
            FROM_THE_FILE,
            *(("comma", _("Comma")), ("space", _("Space")), ("pipe", _("Pipe")), ("semicolon", _("Semicolon"))),
        ],
        required=False,
    )

    def run(self, user: Any, *, dry_run: bool) -> Summary | None:
        """Import the file, or else put the reason on the field that can settle it."""
        given = dict(self.cleaned_data)
        file, public = given.pop("file"), given.pop("public")
        options = Options(**given, max_bytes=UPLOAD_BYTES, max_entries=UPLOAD_ENTRIES)
        try:
            return import_file(file, user=user, public=public, dry_run=dry_run, options=options)
        except InvalidInput as error:
            self.add_error(error.field if error.field in self.fields else "file", str(error))
            return None


@bookmark_page
@require_http_methods(["GET", "HEAD", "POST"])
def transfer(request: HttpRequest) -> HttpResponse:
    form, summary, status = ImportForm(), None, HTTPStatus.OK
    if request.method == "POST":
        form = ImportForm(request.POST, request.FILES)
        summary = form.run(request.user, dry_run="preview" in request.POST) if form.is_valid() else None
        if summary is None:
            too_large = any((upload.size or 0) > UPLOAD_BYTES for upload in request.FILES.getlist("file"))
            status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE if too_large else HTTPStatus.BAD_REQUEST
    context = {
        "form": form,
        "summary": summary,
        "skipped": list(summary.report.skipped.items()) if summary else [],
        "remarks": list(summary.report.remarks.items()) if summary else [],
        "untagged": summary and not summary.dry_run and untagged(bookmarks_of(request.user)).count(),
        "megabytes": UPLOAD_BYTES // 1_000_000,
        "entries": UPLOAD_ENTRIES,
    }
    return render(request, "tagsuggest/transfer.html", context, status=status)


@bookmark_page
@require_safe
def download(request: HttpRequest, extension: str) -> StreamingHttpResponse:
    if extension not in WRITERS:
        raise Http404
    writer = WRITERS[extension]
    # Without a byte-order mark, Excel takes a CSV file to be in a legacy encoding.
    pieces = chain(["\ufeff"] if extension == "csv" else [], writer.write(records(bookmarks(request.user))))
    response = StreamingHttpResponse(pieces, content_type=f"{writer.content_type}; charset=utf-8")
    name = f"bookmarks-{timezone.now():%Y-%m-%d}.{extension}"
    response["Content-Disposition"] = content_disposition_header(as_attachment=True, filename=name) or ""
    return response
