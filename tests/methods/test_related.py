from dataclasses import replace

import pytest

import tagsuggest
from tagsuggest.models import Post, TagNeighbour, TagRule
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts
from tagsuggest.services.related import related_tags, topics
from tests.methods.support import THEMES

URL = "item:baking:0"


def urls(user, url=URL, **options):
    return [each.url for each in tagsuggest.related(user, url, **options)]


@pytest.fixture
def site(fill, bob):
    fill(bob, public=True)
    tagsuggest.retrain()


def test_related_resources_share_the_theme_and_come_nearest_first(site, ann):
    found = tagsuggest.related(ann, URL, limit=100)
    assert len(found) >= 8
    assert all(each.url.startswith("item:baking") and each.url != URL and not each.is_own for each in found)
    assert [each.distance for each in found] == sorted(each.distance for each in found)
    assert (found[0].distance, set(found[0].tags)) == (
        0,
        {link.spelling for link in Post.objects.get(url=URL).links.all()},
    )
    assert tagsuggest.related(ann, URL, limit=3) == found[:3]


def test_a_resource_is_listed_once_as_the_askers_own_post(site, ann):
    nearest = urls(ann)[0]
    tagsuggest.save_post(ann, nearest, title="Mine", tags=THEMES["baking"][0])
    assert [(each.title, each.is_own) for each in tagsuggest.related(ann, URL, limit=100) if each.url == nearest] == [
        ("Mine", True)
    ]


def test_a_private_post_newer_than_the_model_is_related_by_topic_for_its_owner_alone(site, ann, bob):
    before = tagsuggest.related(bob, URL, limit=100)
    tagsuggest.save_post(ann, "item:mine", title="Secret", tags=["bread", "flour", "oven"])
    tagsuggest.save_post(ann, before[0].url, title="Secret", tags=["boats", "tides"])
    assert (
        next(each for each in tagsuggest.related(ann, URL, limit=100) if each.url == "item:mine").distance is not None
    )
    assert urls(ann, "item:mine")[0].startswith("item:baking")
    assert tagsuggest.related(bob, URL, limit=100) == before
    assert urls(bob, "item:mine") == []


def test_withdrawn_posts_and_hidden_tags_never_show(site, ann, bob):
    first, second, *_ = tagsuggest.related(ann, URL)
    Post.objects.filter(url=first.url).update(public=False)
    save_drafts([Draft(bob.pk, second.url, second.title, "", [*second.tags, "gift"], True, hidden=["gift"])])
    found = {each.url: each.tags for each in tagsuggest.related(ann, URL, limit=100)}
    assert first.url not in found
    assert found[second.url] == second.tags


@pytest.mark.parametrize("retrained", [False, True])
def test_an_all_private_site_uses_the_askers_own_index(fill, ann, bob, retrained):
    fill(ann, public=False)
    if retrained:
        tagsuggest.retrain()
    found = tagsuggest.related(ann, URL, limit=100)
    assert {each.url for each in found} == {f"item:baking:{number}" for number in range(1, 12)}
    assert all(each.distance is None and each.is_own for each in found)
    assert urls(bob) == []
    assert set(related_tags(ann, "BREAD")) == {"sourdough", "flour", "oven"}
    assert related_tags(bob, "bread") == []


def test_untagged_bookmarks_are_related_by_their_words(ann):
    for url, title in [("id:1", "Night trains in Europe"), ("id:2", "Sleeper train at night"), ("id:3", "Train a dog")]:
        tagsuggest.save_post(ann, url, title=title)
    tagsuggest.save_post(ann, "id:4", title="Soup")
    assert urls(ann, "id:1") == ["id:2", "id:3"]


def test_a_post_without_a_url_is_no_resource(ann):
    save_drafts([Draft(ann.pk, "id:1", "Night trains"), Draft(ann.pk, "", "Night trains", object_id="note:1")])
    assert urls(ann, "id:1") == []


def test_unknown_and_bad_input(site, ann):
    assert urls(ann, "item:unknown") == urls(ann, "") == urls(ann, scope="other") == urls(ann, limit=0) == []
    assert related_tags(ann, "unknown") == []
    assert urls(None) == urls(ann)
    with pytest.raises(tagsuggest.InvalidInput):
        tagsuggest.related(ann, URL, limit=-1)


def test_related_takes_the_same_few_queries_for_any_limit(site, bob, django_assert_num_queries):
    urls(bob)
    for limit in (1, 100):
        with django_assert_num_queries(5):
            urls(bob, limit=limit)


def test_related_tags_come_from_the_table_and_follow_what_is_visible_now(ann, bob):
    for number, tags in enumerate(["tea green", "tea green", "tea green oolong", "tea oolong", "tea matcha", "soup"]):
        tagsuggest.save_post(bob, f"id:{number}", tags=tags.split(), public=True)
    tagsuggest.retrain()
    assert related_tags(ann, "tea") == ["green", "oolong", "matcha"]
    assert related_tags(ann, "tea", limit=1) == ["green"]
    assert related_tags(ann, "tea", scope="other") == []

    tagsuggest.save_post(ann, "id:mine", tags=["tea", "Oolong"])
    TagRule.objects.create(owner=ann, spelling="green")
    tagsuggest.delete_post(bob, "id:4")
    assert related_tags(ann, "tea") == ["Oolong"]
    assert related_tags(ann, "matcha") == []

    Post.objects.all().delete()
    tagsuggest.retrain()
    assert not TagNeighbour.objects.exists()


def test_topics_list_their_top_tags_while_those_are_visible(site):
    found = topics()
    assert sum(topic.share for topic in found) == pytest.approx(1)
    assert {tag for topic in found for tag, _ in topic.tags} == {tag for tags, _ in THEMES.values() for tag in tags}
    for topic in found:
        probabilities = [probability for _, probability in topic.tags]
        assert probabilities == sorted(probabilities, reverse=True)
        assert 0.9 < sum(probabilities) <= 1
    assert all(len(topic.tags) == 1 for topic in topics(tags=1))

    Post.objects.filter(url__startswith="item:baking").update(public=False)
    assert not {tag for topic in topics() for tag, _ in topic.tags} & set(THEMES["baking"][0])


def test_topics_need_training(db):
    with pytest.raises(tagsuggest.NotTrained, match="public posts"):
        topics()


def test_others_see_no_unconfirmed_tag_on_a_related_post(site, ann, bob):
    nearest = Post.objects.get(url=urls(ann)[0])
    draft = Draft.of(nearest)
    save_drafts([replace(draft, tags=[*draft.tags, "oncology"], unconfirmed=["oncology"])])
    for user, sees_it in ((ann, False), (bob, True)):
        [found] = [each for each in tagsuggest.related(user, URL, limit=100) if each.url == nearest.url]
        assert ("oncology" in found.tags) == sees_it
