import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.core.exceptions import ImproperlyConfigured
from taggit.models import TagBase

import tagsuggest
from tagsuggest import hosts
from tagsuggest.hosts import registry, signals
from tagsuggest.models import Post
from tagsuggest.services import access
from tagsuggest.widgets import TaggitInput, TagInput

from .blog.models import Article, Photo
from .links.models import Link, Profile
from .recipes.models import Recipe
from .shop.models import Category, Product, Ticket
from .support import ask, offered, permit


@pytest.fixture
def fresh(monkeypatch):
    """No model is registered, and those that the test registers are mirrored only by a sync."""
    monkeypatch.setattr(registry, "hosts", {})
    monkeypatch.setattr(access, "_policies", dict(access._policies))
    monkeypatch.setattr(signals, "connect", lambda host: None)


@pytest.mark.parametrize(
    ("model", "arguments", "message"),
    [
        ("blog.Article", {}, "Pass the model class"),
        (TagBase, {}, "model=.*abstract"),
        (Article, {"tags": "tag"}, "tags=.*Did you mean 'tags'"),
        (Article, {"tags": "headline"}, "tags=.*is a CharField. Name a TaggableManager"),
        (Article, {"tags": None}, "tags=.*neither"),
        (Article, {"title": "zzz"}, "title=.*Its fields are: .*headline"),
        (Article, {"title": ["headline"]}, "title=.*neither"),
        (Article, {"title": lambda: ""}, "title=.*Make it take the object"),
        (Article, {"title": "tags"}, "title=.*Name a text field"),
        (Article, {"title": "serializable_value"}, "title=.*needs arguments"),
        (Article, {"description": "series__name"}, "description=.*Did you mean 'series.name'"),
        (Article, {"description": "series.nme"}, "description=.*Series has no attribute 'nme'"),
        (Article, {"description": "tags.name"}, "description=.*holds many"),
        (Article, {"owner": "series"}, "owner=.*foreign key to the user model"),
        (Article, {"created": "body"}, "created=.*DateTimeField"),
        (Article, {"public": "body"}, "public=.*BooleanField"),
        (Article, {"new_tags": "no"}, "new_tags=.*True or False"),
        (Article, {"scope": ""}, "scope=.*1 to 100"),
        (Article, {"scope": "default"}, "scope=.*Name another"),
        (Article, {"scope": str, "new_tags": False}, "new_tags=.*fixed name"),
        (Article, {"queryset": Photo.objects}, r"queryset=.*Article\.objects\.all"),
    ],
)
def test_a_wrong_call_names_the_argument_and_the_fix(fresh, model, arguments, message):
    with pytest.raises(ImproperlyConfigured, match=message):
        tagsuggest.register(model, **{"tags": "tags", "title": "headline", **arguments})
    assert hosts.scopes() == []


def test_a_repeated_call_is_harmless_and_a_clashing_one_is_refused():
    before = dict(registry.hosts)
    apps.get_app_config("shop").ready()
    assert registry.hosts == before
    for model, arguments, message in [
        (Article, {"tags": "tags", "title": "body"}, "already registered"),
        (Recipe, {"tags": lambda recipe: [], "title": "name"}, "its own scope"),
        (Photo, {"tags": "tags", "title": str, "scope": "shop.product"}, "Make them agree"),
    ]:
        with pytest.raises(ImproperlyConfigured, match=message):
            tagsuggest.register(model, **arguments)


def test_models_that_share_a_scope_pool_their_tags_and_need_the_right_to_each(fresh, ann):
    tagsuggest.register(Article, tags="tags", title="headline", scope="site")
    tagsuggest.register(Photo, tags="tags", title="__str__", scope="site")
    Article.objects.create(pk=1, headline="Tea").tags.add("tea leaves")
    Photo.objects.create(pk=1).tags.add("tea cups")
    hosts.sync()
    assert ask(permit(ann, "add_article"), scope="site").status_code == 403
    question = {"user": permit(ann, "add_photo"), "endpoint": "complete", "scope": "site", "typed": "tea"}
    assert sorted(offered(**question)) == ["tea cups", "tea leaves"]
    assert offered(**question, object=1, model="blog.photo") == ["tea leaves"]
    options = TaggitInput("blog.photo").browser_options()
    assert (options["scope"], options["model"]) == ("site", "blog.photo")


def test_a_tenants_widget_keeps_the_model_that_it_was_made_for():
    widget = TagInput("shop.ticket")
    widget.scope = "team-1"
    options = widget.browser_options()
    assert (options["scope"], options["model"], options["title"]) == ("team-1", "shop.ticket", "subject")


def test_dots_follow_relations_without_a_query_for_each_object(fresh, ann, bob, django_assert_max_num_queries):
    tagsuggest.register(Link, tags="owner.label_set", title="title", owner="owner", public="owner.profile.sharing")
    Profile.objects.create(user=ann, sharing=True)
    ann.label_set.create(name="rust")
    Link.objects.bulk_create(Link(owner=owner, title="A link") for owner in [ann, bob] * 50)
    with django_assert_max_num_queries(25):
        hosts.sync(publish=False)
    assert set(Post.objects.values_list("owner", "public", "links__spelling")) == {
        (ann.pk, True, "rust"),
        (bob.pk, False, None),
    }


def test_the_far_side_of_a_many_to_many_can_be_the_tagged_one(fresh, db):
    tagsuggest.register(Category, tags="product_set", title="name")
    Product.objects.create(name="Oolong").categories.create(name="Tea")
    hosts.sync()
    assert list(Post.objects.values_list("title", "links__spelling")) == [("Tea", "Oolong")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"public": lambda ticket: "draft"}, "True or False"),
        ({"owner": lambda ticket: ticket.team}, "must give a user"),
        ({"owner": lambda ticket: 10**6}, "no user's key"),
        ({"tags": lambda ticket: ticket.keywords}, "Split it"),
        ({"scope": lambda ticket: "default"}, "others may use"),
    ],
)
def test_a_function_that_gives_the_wrong_thing_shares_nothing(fresh, db, arguments, message):
    tagsuggest.register(Ticket, **{"tags": lambda ticket: ["a"], "title": "subject", **arguments})
    Ticket.objects.create(team=Group.objects.create(name="ours"), subject="Printer", keywords="a")
    [error] = hosts.sync().failed.values()
    assert message in str(error)
    assert not Post.objects.exists()
