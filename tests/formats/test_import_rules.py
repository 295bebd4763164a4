from tagsuggest.services.drafts import Draft
from tagsuggest.services.import_rules import merge, out_of_sight


def test_a_files_tag_confirms_a_guess():
    stored = Draft(1, "id:1", tags=["python", "web"], unconfirmed=["python", "web"])
    merged = merge(stored, Draft(1, "id:1", tags=["Python"]), lambda remark: None)
    assert (merged.tags, merged.unconfirmed) == (["python", "web"], ["web"])


def test_a_private_title_for_a_public_post_is_kept_as_a_note():
    unseen = out_of_sight(Draft(1, "id:1", title="My title"), Draft(1, "id:1", public=True))
    assert (unseen.title, unseen.notes) == ("", "My title")
