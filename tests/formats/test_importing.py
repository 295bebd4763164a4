import gzip
import io
import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tagsuggest.models import Change, Post, Snapshot
from tagsuggest.services import importing
from tagsuggest.services.drafts import Draft
from tagsuggest.services.importing import import_file
from tagsuggest.services.posts import save_drafts, save_post
from tests.formats.files import counts, link, netscape

pytestmark = pytest.mark.django_db
URL = "https://e.test/"


def load(text, user, **arguments):
    return import_file(io.BytesIO(text.encode()), user=user, **arguments)


def lines(*posts):
    return "".join(json.dumps(post) + "\n" for post in posts)


def many(count):
    return lines(*({"url": f"{URL}{number}", "tags": ["a", "b"]} for number in range(count)))


def stored():
    return Draft.of(Post.objects.get())


def outcome(summary):
    figures = (summary.added, summary.updated, summary.unchanged, summary.repeated, summary.skipped)
    assert sum(figures) == summary.report.entries
    return figures


@pytest.fixture
def command(tmp_path):
    def run(content, **options):
        path, output = tmp_path / "export", io.StringIO()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("tagsuggest_import", str(path), stdout=output, **options)
        return " ".join(output.getvalue().split())

    return run


def export(**options):
    output = io.StringIO()
    call_command("tagsuggest_export", stdout=output, **options)
    return output.getvalue()


@pytest.mark.parametrize(("public", "shared"), [(False, set()), (True, {"open", "unmarked"})])
def test_posts_are_private_unless_asked_and_not_marked(ann, public, shared):
    marks = {"open": 'PRIVATE="0"', "secret": 'PRIVATE="1"', "unmarked": ""}
    load(netscape(*(link(mark, URL + name, name) for name, mark in marks.items())), ann, public=public)
    assert Post.objects.count() == 3
    assert set(Post.objects.filter(public=True).values_list("title", flat=True)) == shared


def test_an_import_only_adds_to_what_the_user_has(ann):
    created = datetime(2020, 1, 1, tzinfo=UTC)
    save_drafts([Draft(ann.pk, URL, "Mine", "", ["Tea", "guess"], created=created, notes="n", unconfirmed=["guess"])])
    text = netscape(link('ADD_DATE="1700000000" PRIVATE="0" TAGS="tea,guess,new"', "http://e.test"), "<DD>Theirs")
    summary = load(text, ann, public=True)
    assert stored() == Draft(
        *(ann.pk, URL, "Mine", "Theirs", ["Tea", "guess", "new"], False, created),
        notes="n",
        hidden=[],
        unconfirmed=[],  # the file has the guessed tag, so an undo of its batch must leave it
    )
    assert outcome(summary) == (0, 1, 0, 0, 0)
    assert "already saved with other text, which was kept" in summary.report.remarks
    assert outcome(load(text, ann, public=True)) == (0, 0, 1, 0, 0)


def test_a_private_import_shows_others_nothing_new_on_a_public_post(ann):
    save_post(ann, URL, tags=["health"], public=True)
    text = netscape(link('TAGS="health,biopsy"', title="My results"), "<DD>Worried")
    load(text, ann)
    post = stored()
    assert (post.public, post.title, post.description, post.notes) == (True, "", "", "My results\n\nWorried")
    assert (post.tags, post.hidden) == (["health", "biopsy"], ["biopsy"])
    assert outcome(load(text, ann)) == (0, 0, 1, 0, 0)


def test_a_post_that_the_file_marks_private_stops_being_public(ann):
    save_post(ann, URL, public=True)
    summary = load(netscape(link('PRIVATE="1"')), ann, public=True)
    assert not stored().public
    assert counts(summary.report.remarks) == {"made private, as the file marks them": 1}


def test_a_url_listed_twice_is_one_post_with_everything_from_both(ann):
    text = netscape(
        *(link('TAGS="a"'), "<DD>One", link('TAGS="b" PRIVATE="1" ADD_DATE="1600000000"', URL + "?utm_source=x")),
        *("<DD>Two", link(url=URL + "x" * 9000), link(url="place:sort=8")),
    )
    assert outcome(load(text, ann, public=True)) == (1, 0, 0, 1, 2)
    post = stored()
    assert (post.tags, post.description, post.public, post.created.year) == (["a", "b"], "One\n\nTwo", False, 2020)
    assert outcome(load(text, ann, public=True)) == (0, 0, 1, 1, 2)


def test_too_many_tags_are_counted_and_never_displace_the_users_own(ann):
    save_post(ann, URL, tags=["mine"])
    summary = load(lines({"url": URL, "tags": [f"t{number}" for number in range(250)]}), ann)
    assert (stored().tags[0], len(stored().tags)) == ("mine", 200)
    assert list(counts(summary.report.remarks).values()) == [51]


@pytest.mark.parametrize("use_tz", [True, False])
def test_an_undated_post_is_old_until_a_file_dates_it(ann, settings, use_tz):
    settings.USE_TZ, settings.TIME_ZONE = use_tz, "Asia/Tokyo"
    load(netscape(link()), ann)
    assert not Post.objects.get().is_dated
    assert json.loads(export())["time"] is None
    load(netscape(link('ADD_DATE="1600000000"')), ann)
    assert json.loads(export())["time"] == "2020-09-13T12:26:40Z"


def test_text_that_no_database_can_hold_is_replaced(ann):
    text = lines({"url": URL, "title": "a\0b\ud800", "tags": ["c\0", "\udc00"]})
    load(text, ann)
    assert stored().title == "a\ufffdb\ufffd"
    assert outcome(load(text, ann)) == (0, 0, 1, 0, 0)


def test_a_failed_import_can_be_run_again(ann, monkeypatch):
    def save_only_once(drafts, **options):
        if Post.objects.exists():
            raise OSError("disk full")
        save_drafts(drafts)

    monkeypatch.setattr(importing, "BATCH", 9)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk full"):
        patch.setattr(importing, "write_drafts", save_only_once)
        load(many(10), ann)
    assert outcome(load(many(10), ann)) == (1, 0, 9, 0, 0)
    assert Post.objects.count() == 10


def test_reads_do_not_grow_with_a_batch(ann, bob):
    def queries(user, count):
        with CaptureQueriesContext(connection) as made:
            load(many(count), user)
            load(many(count), user)
            export(user=user.username)
        return sum("INSERT" not in query["sql"] for query in made)

    assert queries(ann, 2) == queries(bob, 200)


def test_json_lines_names_its_owners(command, ann, django_user_model):
    text = lines({"user": "ann", "url": URL}, {"user": "cy", "url": URL}, {"url": URL})
    output = command(gzip.compress(text.encode()), public=True)
    assert "Read 3 entries (JSON Lines): 2 added" in output
    assert "1 skipped 1 its user is missing" in output
    assert set(Post.objects.values_list("owner__username", flat=True)) == {"ann", "cy"}
    assert not django_user_model.objects.get(username="cy").has_usable_password()
    assert Snapshot.objects.count() == 1


def test_a_dry_run_reports_the_same_and_changes_nothing(command, django_user_model):
    text = netscape(link(), link(), link(url="place:sort=8"))
    preview = command(text, user="cy", dry_run=True)
    assert not any(model.objects.exists() for model in (Post, Change, Snapshot, django_user_model))
    assert preview == "Dry run: nothing was saved. " + command(text, user="cy")


@pytest.mark.parametrize(
    ("content", "options", "advice"),
    [
        (netscape(link()), {}, "Use --user NAME"),
        (netscape(link()), {"user": "x" * 200}, "no user name"),
        ("url,title\ne.test,Café".encode("cp1252"), {"user": "cy"}, "Line 2 .* Use --encoding"),
        ("url,date\ne.test,01/02/2024", {"user": "cy"}, "Use --date-order"),
    ],
)
def test_a_refusal_names_the_option_and_saves_nothing(command, django_user_model, content, options, advice):
    with pytest.raises(CommandError, match=advice):
        command(content, **options)
    assert not django_user_model.objects.exists()


def test_a_missing_file_or_user_is_a_plain_error(tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("tagsuggest_import", str(tmp_path / "absent"))
    with pytest.raises(CommandError, match="no user named 'cy'"):
        export(user="cy")


@pytest.mark.parametrize("format", ["jsonl", "html", "csv"])
def test_an_export_imports_as_the_same_posts(command, ann, bob, format):
    tags, created = ["a, b", ".net", "=1+1", ".gift", "secret"], datetime(2020, 1, 1, tzinfo=UTC)
    rest = {"notes": "n\no", "hidden": tags[3:], "unconfirmed": [".net"]}
    save_drafts(
        [
            Draft(
                ann.pk, URL + "?a&copy=2", "<b>料", "x\r\ny" if format != "csv" else "x\ny", tags, True, created, **rest
            )
        ]
    )
    save_post(ann, "isbn:1", created=created.replace(year=2021))
    save_post(ann, URL, scope="other")
    command(export(user="ann", format=format), user="bob", public=True)
    assert export(user="bob") == export(user="ann").replace('"ann"', '"bob"')
    assert len(export().splitlines()) == 4


@pytest.mark.slow
def test_readers_load_neither_django_nor_a_parser_until_needed():
    code = "import sys, tagsuggest.formats.reading; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"django", "bibtexparser", "pylatexenc", "dateutil", "defusedxml", "w3lib"}.isdisjoint(loaded)
