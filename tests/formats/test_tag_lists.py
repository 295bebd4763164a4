"""Where one tag ends and the next begins."""

import csv
import io
import json

import pytest

from tagsuggest.formats.separators import KEPT_WHOLE, MIXED, SPLIT_AT_SPACES
from tests.formats.files import counts, only_record, read_text


def table(*cells, header="url,tags"):
    text = io.StringIO()
    blanks = [""] * (header.count(",") - 1)
    csv.writer(text).writerows([header.split(","), *(["https://e.test/", *blanks, cell] for cell in cells)])
    return text.getvalue()


def read_tags(text, **options):
    records, report = read_text(text, **options)
    return ["/".join(record.tags) for record in records], counts(report.remarks)


@pytest.mark.parametrize(
    ("cells", "tags", "remarks"),
    [
        (["a b c", "d e", "books 10,000hours"], ["a/b/c", "d/e", "books/10,000hours"], {SPLIT_AT_SPACES: 2, MIXED: 1}),
        (["a b c"] * 3 + ["night trains, rail"], ["a/b/c"] * 3 + ["night trains/rail"], {SPLIT_AT_SPACES: 3, MIXED: 1}),
        (["deep nets", "to read later", "go,web dev"], ["deep nets", "to read later", "go/web dev"], {KEPT_WHOLE: 2}),
        (["a,b", "c,d", "web dev|go", "e;f"], ["a/b", "c/d", "web dev/go", "e/f"], {MIXED: 2}),
        (["a;b", "c;d", "Smith, John; e"], ["a/b", "c/d", "Smith, John/e"], {MIXED: 1}),
        (["a,b", "c,d", "web dev", "tl;dr"], ["a/b", "c/d", "web dev", "tl;dr"], {}),
        (["tl;dr news"], ["tl;dr/news"], {SPLIT_AT_SPACES: 1}),
        (["web dev"] * 3 + ["web dev, go"], ["web dev"] * 3 + ["web dev/go"], {}),
        (["web dev", "a,b"], ["web dev", "a/b"], {KEPT_WHOLE: 1}),
    ],
)
def test_an_odd_list_does_not_change_how_the_others_are_split(cells, tags, remarks):
    assert read_tags(table(*cells)) == (tags, remarks)


def test_the_option_holds_for_every_list():
    assert read_tags(table("a,b", "c; d"), tag_separator="comma") == (["a/b", "c; d"], {})


def test_bibtex_gathered_from_several_publishers():
    lists = ["machine learning; vision", "nlp, parsing", "nlp, trees"]
    text = "\n".join(f"@article{{k{number}, keywords={{{tags}}}}}" for number, tags in enumerate(lists))
    assert read_tags(text) == (["machine learning/vision", "nlp/parsing", "nlp/trees"], {MIXED: 1})


@pytest.mark.parametrize("mark", [",", ", ", "|", "; "])
@pytest.mark.parametrize(
    "header", ["url,excerpt", "url,cover", "url,selection", "url,annotations", "url,time_added", "href,description"]
)
def test_one_column_does_not_decide_the_separator(header, mark):
    assert read_tags(table(f"night trains{mark}rail", header=f"{header},tags")) == (["night trains/rail"], {})


def test_pinboards_keys_mean_spaces_even_where_someone_typed_commas():
    posts = [{"href": "https://e.test/", "extended": "", "tags": tags} for tags in ("a|b c", "night trains, rail")]
    assert read_tags(json.dumps(posts)) == (["a|b/c", "night/trains/rail"], {})


def test_a_dotted_word_inside_a_phrase_hides_the_phrase():
    assert only_record(table("books, health .biopsy")).hidden_tags == ("health .biopsy",)


@pytest.mark.parametrize("mark", ",;|")
def test_a_dotted_word_after_a_mark_that_splits_nothing_hides_its_tag(mark):
    post = {"href": "https://e.test/", "extended": "", "tags": f"asp.net books{mark}.gift"}
    assert only_record(json.dumps([post])).hidden_tags == (f"books{mark}.gift",)


@pytest.mark.parametrize(("cell", "tags"), [("[video]", ("[video]",)), ("['a', '.b']", ("a", ".b")), ("[]", ())])
def test_under_pinboards_names_one_bracketed_word_is_a_tag_and_a_printed_list_is_a_list(cell, tags):
    assert only_record(table(cell, header="href,extended,tags")).tags == tags


@pytest.mark.parametrize("odd", ["\r", "\ud83d"])
def test_a_printed_list_that_python_would_not_read_keeps_its_other_items(odd):
    assert "tea" in only_record(json.dumps([{"url": "https://e.test/", "tags": f"['tea', 'a{odd}b']"}])).tags


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("['python', 'web dev']", ("python", "web dev")),
        ("['python' 'web dev'\n 'go']", ("python", "web dev", "go")),
        ("[python, web dev]", ("python", "web dev")),
        ("('python',)", ("python",)),
        ("{u'python'}", ("python",)),
        (r"""["o'reilly", 'a, b', 'caf\xe9', 1984]""", ("o'reilly", "a, b", "café", "1984")),
        ("[]", ()),
        ("[draft],[old]", ("[draft]", "[old]")),
    ],
)
def test_a_list_as_a_program_prints_it(cell, tags):
    assert only_record(table(cell)).tags == tags
