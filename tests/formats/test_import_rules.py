from dataclasses import replace

from tagsuggest.services.drafts import Draft
from tagsuggest.services.import_rules import merge, merge_out_of_sight


def test_a_files_tag_confirms_a_guess():
    stored = Draft(1, "id:1", tags=["python", "web"], unconfirmed=["python", "web"])
    merged = merge(stored, Draft(1, "id:1", tags=["Python"]), lambda remark: None)
    assert (merged.tags, merged.unconfirmed) == (["python", "web"], ["web"])


def test_a_private_title_for_a_public_post_is_kept_as_a_note():
    stored, incoming = Draft(1, "id:1", public=True, notes="Mine"), Draft(1, "id:1", title="My title")
    merged = merge_out_of_sight(stored, incoming, lambda remark: None)
    assert (merged.title, merged.notes) == ("", "My title\n\nMine")
    assert merge_out_of_sight(merged, incoming, lambda remark: None) == merged


def test_a_private_import_confirms_a_guess_on_a_public_post_only_as_hidden():
    stored = Draft(1, "id:1", tags=["health", "biopsy", "news"], unconfirmed=["biopsy", "news"], public=True)
    merged = merge_out_of_sight(stored, replace(stored, unconfirmed=["news"]), lambda remark: None)
    assert (merged.hidden, merged.unconfirmed) == (["biopsy"], ["news"])


def test_a_private_import_hides_a_shown_tag_that_the_file_marks_hidden():
    stored = Draft(1, "id:1", tags=["gift"], public=True)
    assert merge_out_of_sight(stored, replace(stored, hidden=["gift"]), lambda remark: None).hidden == ["gift"]


def test_a_private_title_is_kept_though_a_note_happens_to_hold_its_letters():
    stored = Draft(1, "id:1", public=True, notes="Good for later")
    assert merge_out_of_sight(stored, Draft(1, "id:1", title="Go"), lambda remark: None).notes == "Go\n\nGood for later"
