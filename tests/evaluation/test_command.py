import io
import json
import re
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

import tagsuggest

TOPICS = {"Lentil soup": "cooking", "Sourdough starter": "baking", "Night trains": "travel"}


def run(*arguments):
    output = io.StringIO()
    call_command("tagsuggest_evaluate", *map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture
def history(tmp_path):
    path = tmp_path / "<b>posts.jsonl"
    posts = [
        {"user": f"u{day % 2}", "url": f"item:{day}", "title": title, "tags": [tag], "time": f"2024-01-{day:02}T00:00Z"}
        for day, (title, tag) in enumerate(list(TOPICS.items()) * 10, start=1)
    ]
    path.write_text("".join(json.dumps(post) + "\n" for post in posts))
    return path


def test_a_file_gives_a_table_json_and_a_self_contained_report_with_no_database(history, tmp_path):
    printed = run(history, "-k", 1, "--json", tmp_path / "out.json", "--html", tmp_path / "out.html")

    assert "Tested 6 of 30 posts" in printed
    assert re.search(r"^default +1\.000 +1\.000-1\.000", printed, re.MULTILINE)
    results = {result["method"]: result for result in json.loads((tmp_path / "out.json").read_text())["results"]}
    assert list(results) == ["default", "MP", "MP_r", "MP_ur", "BLL+MP_r", "APR", "FolkRank", "PITF"]
    assert results["default"]["by_k"]["4"]["precision"] == {"value": 0.25, "low": 0.25, "high": 0.25}
    report = (tmp_path / "out.html").read_text()
    assert report.count("<svg") == 2
    assert "FolkRank" in report
    assert "&lt;b&gt;posts.jsonl" in report
    assert not re.search(r'<script|<link|src=|href="[^#]|url\([^#]', report)


def test_the_sites_own_posts_are_only_read(ann):
    for day, (title, tag) in enumerate(list(TOPICS.items()) * 5, start=1):
        tagsuggest.save_post(ann, f"item:{day}", title=title, tags=[tag], created=datetime(2024, 1, day, tzinfo=UTC))
    tagsuggest.save_post(ann, "item:untagged")
    tagsuggest.save_post(ann, "item:elsewhere", tags=["tea"], scope="other")
    with CaptureQueriesContext(connection) as queries:
        printed = run("--method", "default", "--diversify", "none", "--diversify", "edc", "-k", 1)
    assert "Tested 3 of 15 posts" in printed
    assert re.search(r"^default / edc +1\.000", printed, re.MULTILINE)
    assert queries
    assert all("SELECT" in query["sql"] and not re.match("INSERT|UPDATE|DELETE", query["sql"]) for query in queries)


def test_all_methods_run_and_repeat_from_a_seed(history):
    arguments = history, "--method", "all", "--sweeps", 5, "--protocol", "last-post-out"
    printed = run(*arguments)
    assert "tLM+UTT" in printed
    assert printed == run(*arguments)


def test_an_empty_site_says_what_is_missing(db):
    with pytest.raises(CommandError, match="Of 0 tagged posts"):
        run()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "magic"], r"no method 'magic'\. Choose from: default, .*FolkRank"),
        (["-k", "0"], "--limit must be from 1"),
        (["--max-tests", "0"], "--max-tests must be at least 1"),
        (["--seed", "-1"], "seed must be a whole number"),
        (["--html", "no/such/folder/out.html"], "folder that exists"),
        (["--private", "--method", "tLDA"], "No method could be evaluated"),
    ],
)
def test_bad_options_get_a_clear_error(history, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(history, *arguments)


def test_an_output_never_replaces_the_history(history):
    before = history.read_text()
    with pytest.raises(CommandError, match="would replace"):
        run(history, "--json", history)
    assert history.read_text() == before


def test_a_missing_or_unreadable_file_is_an_error(tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        run(tmp_path / "absent.jsonl")
    (tmp_path / "notes.txt").write_text("just some words")
    with pytest.raises(CommandError, match="no known format"):
        run(tmp_path / "notes.txt")
