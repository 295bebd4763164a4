import pytest

from tagsuggest.services import own_indexes
from tagsuggest.services.drafts import Draft
from tagsuggest.services.own_indexes import OwnIndexes
from tagsuggest.services.posts import save_drafts


@pytest.fixture
def users(make_user):
    made = {name: make_user(name).pk for name in ("hoarder", "first", "second", "third")}
    for name, pk in made.items():
        count = 300 if name == "hoarder" else 3
        save_drafts(Draft(pk, f"https://e.test/{number}", "Green tea", tags=["tea"]) for number in range(count))
    return made


def visit(cache, users, *names):
    return [cache.open(name, "default", users[name]) for name in names]


def test_the_least_recent_small_index_makes_room_and_a_large_one_stays(users, monkeypatch):
    cache = OwnIndexes()
    indexes = visit(cache, users, "hoarder", "first", "second")
    monkeypatch.setattr(own_indexes, "MOST_BYTES", sum(index.nbytes for index in indexes))
    assert visit(cache, users, "first", "third")[0] is indexes[1]
    assert list(cache) == ["hoarder", "first", "third"]


def test_an_index_larger_than_the_whole_cache_still_serves(users, monkeypatch):
    monkeypatch.setattr(own_indexes, "MOST_BYTES", 1)
    monkeypatch.setattr(own_indexes, "_LARGE_BYTES", 1)
    cache = OwnIndexes()
    assert [index.size for index in visit(cache, users, "first", "hoarder")] == [3, 300]
    assert list(cache) == ["hoarder"]


def test_the_number_of_users_is_bounded(users, monkeypatch):
    monkeypatch.setattr(own_indexes, "MOST_USERS", 2)
    cache = OwnIndexes()
    visit(cache, users, "first", "second", "third")
    assert list(cache) == ["second", "third"]
