import pytest

from tagsuggest.engine.duplicates import duplicates


@pytest.mark.parametrize(
    ("commoner", "rarer", "kind"),
    [
        ("open source", "Open_Source", "spelling"),
        ("node.js", "nodejs", "spelling"),
        ("blog", "blogs", "ending"),
        ("blog", "Blogging", "ending"),
        ("library", "libraries", "ending"),
        ("python", "pyhton", "typo"),
        ("python", "pyton", "typo"),
        ("python", "pythonn", "typo"),
        ("python", "pythom", "typo"),
        ("программа", "програма", "typo"),
        ("film", "movies", "synonym"),
    ],
)
def test_each_kind_is_found(commoner, rarer, kind):
    assert duplicates({rarer: 1, commoner: 9, "tea": 4}) == [(kind, rarer, commoner)]


@pytest.mark.parametrize(
    "tags",
    [
        ("c", "c++", "c#", ".net", "net"),
        ("css", "rss"),
        ("python2", "python3", "python"),
        ("summer2023", "summer2024", "summer2032"),
        ("print", "paint"),
        ("año", "ano"),
        ("料理", "料金"),
    ],
)
def test_different_tags_are_left_apart(tags):
    assert duplicates({tags[0]: 9, **dict.fromkeys(tags[1:], 1)}) == []


def test_a_tag_in_steady_use_is_no_typo():
    assert duplicates({"mysql": 9, "mssql": 6}) == []


def test_a_family_points_at_its_most_used_member_unless_they_are_kept_apart():
    uses = {"blog": 9, "blogs": 3, "Blogging": 1}
    assert [pair[1:] for pair in duplicates(uses)] == [("blogs", "blog"), ("Blogging", "blog")]
    assert [pair[1:] for pair in duplicates(uses, lambda *pair: "blog" in pair)] == [("Blogging", "blogs")]
