import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagsuggest
from tagsuggest.engine import text
from tagsuggest.engine.keys import tag_id, url_key
from tagsuggest.engine.text import twin_key, words
from tagsuggest.models import Post, Resource, Tag


def offered(user, **query):
    return [found.tag for found in tagsuggest.suggest(user, **query)]


@pytest.mark.parametrize(
    ("tags", "count"),
    [
        (["Ärzte", "ärzte", "Чай", "чай"], 2),
        (["año", "ano"], 2),
        (["İzmir", "izmir"], 1),
        (["kır", "kir"], 2),
        (["crème", unicodedata.normalize("NFD", "crème")], 1),
        (["c", "c++", "c#", ".net", "net"], 5),
        (["料理", "🍜", "👩‍🔬", "👩🔬"], 4),
        (["❤", "❤️", "green  tea", "Green tea", "ｇｒｅｅｎ tea"], 2),
    ],
)
def test_which_tags_are_the_same(ann, tags, count):
    for number, tag in enumerate(tags):
        tagsuggest.save_post(ann, f"id:{number}", tags=[tag])
    assert Tag.objects.count() == len({tag_id(tag) for tag in tags}) == count


def test_counts_are_pooled_and_each_user_sees_their_own_spelling(ann, bob, make_user):
    tagsuggest.save_post(ann, "https://e.test/a", title="Ownership", tags=["Rust"], public=True)
    tagsuggest.save_post(bob, "https://e.test/a", title="Ownership", tags=["rust"], public=True)
    assert offered(ann, title="Ownership")[0] == "Rust"
    assert offered(bob, title="Ownership")[0] == "rust"
    [first] = tagsuggest.suggest(make_user("cy"), url="https://e.test/a", limit=1)
    assert (first.tag, first.reason) == ("Rust", "It is on 2 shared bookmarks of this link")


def test_others_see_the_commonest_public_spelling(ann, bob):
    for number, (tag, public) in enumerate([("rust", True), ("rust", True), ("Rust", True)] + [("RUST", False)] * 3):
        tagsuggest.save_post(ann, f"id:{number}", title="Ownership", tags=[tag], public=public)
    assert offered(bob, title="Ownership")[0] == "rust"


@pytest.mark.parametrize(
    "group",
    [
        ["blog", "blogs", "Blogging"],
        ["machine-learning", "machine learning", "MachineLearning", "machine_learning"],
        ["library", "libraries"],
        ["movie", "movies"],
        ["box", "boxes"],
        ["class", "classes"],
        ["code", "coding"],
        ["api", "APIs"],
        ["node.js", "nodejs"],
        ["recipe", "recipes"],
        ["call", "calling"],
        ["day", "days"],
        ["database", "databases"],
    ],
)
def test_twins(group):
    assert len({twin_key(tag) for tag in group}) == 1


def test_lookalikes_are_not_twins():
    tags = "c c++ c# .net net anime animal animation plan plane new news io ios css cs http https 1.0 10 r".split()  # noqa: SIM905
    assert len({twin_key(tag) for tag in tags}) == len(tags)


@pytest.mark.parametrize(
    ("title", "tag"),
    [
        ("Modern C++ in practice", "c++"),
        ("Plots with R", "r"),
        ("Records in C#", "c#"),
        ("What is new in .NET", ".net"),
        ("簡単な料理の本", "料理"),
        ("今天学习机器学习的方法", "机器学习"),
        ("한국 요리를 배우다", "요리"),
        ("सरल हिन्दी व्याकरण", "हिन्दी"),
        ("Lunch 🍜 today", "🍜"),
        ("Notes on AI", "ai"),
        ("Learning Go", "go"),
        ("The web we lost", "web"),
        ("Jobs in IT", "IT"),
        ("A Machine Learning primer", "machine-learning"),
        ("Ein Buch für Ärzte", "ärzte"),
    ],
)
def test_a_title_finds_the_tag_that_it_spells(ann, title, tag):
    others = ["c", "net", "tea", "maps", "music", "birds"]
    for number, known in enumerate([tag, *others]):
        tagsuggest.save_post(ann, f"id:{number}", title=f"entry{number}", tags=[known])
    assert next(found for found in offered(ann, title=title) if found in [tag, *others]) == tag


def test_words_keep_their_marks_and_signs():
    assert words("हिन्दी, C++ & .NET: Ann's naïve 👩‍🔬") == ["हिन्दी", "c++", ".net", "ann", "naïve", "👩‍🔬"]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("http://E.test/a/?utm_source=x", "https://e.test/a", True),
        ("https://www.e.test:443/", "e.test", True),
        ("https://e.test/caf%C3%A9", "https://e.test/café", True),
        ("https://e.test/a#:~:text=x", "https://e.test/a", True),
        ("https://e.test/?id=1", "https://e.test/?id=2", False),
        ("https://e.test/A", "https://e.test/a", False),
        ("https://e.test/a%2Fb", "https://e.test/a/b", False),
        ("https://e.test/#/inbox", "https://e.test/#/sent", False),
        ("https://e.test:8000/", "https://e.test/", False),
        ("lastfm:artist:52", "lastfm:artist:53", False),
    ],
)
def test_which_urls_are_the_same(first, second, same):
    assert (url_key(first) == url_key(second)) is same


def test_the_url_is_stored_as_given(ann, bob):
    tagsuggest.save_post(ann, "http://E.test/a/?utm_source=x")
    tagsuggest.save_post(bob, "https://e.test/a")
    assert Resource.objects.count() == 1
    assert Post.objects.get(owner=ann).url == "http://E.test/a/?utm_source=x"


@pytest.mark.parametrize(
    ("saved", "asked", "same_site"),
    [("x.com", "m.x.com", True), ("x.com", "netflix.com", False), ("a.github.io", "b.github.io", False)],
)
def test_evidence_from_the_site(ann, saved, asked, same_site):
    for number in range(4):
        tagsuggest.save_post(ann, f"https://{saved}/{number}", tags=["chatter"])
        tagsuggest.save_post(ann, f"https://other{number}.test/", tags=[f"other{number}"])
    reasons = {found.tag: found.reason for found in tagsuggest.suggest(ann, url=f"https://{asked}/9", min_score=0)}
    assert (reasons["chatter"] == "You used it on 4 bookmarks from this site") is same_site


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.text("ab1S .+#'_-/,\té", max_size=12))
def test_the_shortcuts_for_plain_words_agree_with_the_pattern(written):
    assert text.runs(written) == text._RUN.findall(written)
