import pytest
from django.contrib.auth.models import Group
from taggit.models import Tag

from tagsuggest import hosts
from tagsuggest.errors import InvalidInput

from .blog.models import Article, Review
from .links.models import Label, Link
from .shop.models import Category, Product, Ticket
from .support import mirrored_tags, permit, post_of


def mirrored(instance, scope=None):
    hosts.sync(publish=False)
    return post_of(instance, scope)


def marks(instance):
    return dict(post_of(instance).links.values_list("spelling", "chosen"))


def test_a_guess_stays_marked_through_saves_and_syncs_until_it_is_confirmed(commit):
    Tag.objects.create(name="Ärzte")
    article = Article.objects.create(headline="Tea")
    post = mirrored(article)
    article.tags.add("tea")  # the mirror is behind
    with commit():
        hosts.write_tags(post, add=["ärzte", "tea"], chosen=False)
    assert sorted(article.tags.names()) == ["tea", "Ärzte"]
    with commit():
        article.tags.add("cups")
    Article.objects.update(headline="More tea")
    mirrored(article)
    assert marks(article) == {"tea": True, "Ärzte": False, "cups": True}
    hosts.write_tags(post, add=["Ärzte"], remove=["CUPS"])
    assert marks(article) == {"tea": True, "Ärzte": True}


def test_a_tag_is_written_as_a_row_of_the_objects_owner(ann, bob):
    Label.objects.create(owner=bob, name="rust")
    link = Link.objects.create(owner=ann, url="https://rust.test", title="Rust")
    post = hosts.write_tags(mirrored(link), add=["rust"])
    assert list(link.labels.values_list("owner", "name")) == [(ann.pk, "rust")]
    with pytest.raises(InvalidInput, match="no spaces"):
        hosts.write_tags(post, add=["fine", "two words"])
    assert (mirrored_tags(link), Label.objects.count()) == (["rust"], 2)
    assert [hosts.may_change(user, post) for user in (ann, bob)] == [True, False]
    assert hosts.may_change(permit(bob, "change_link"), post)


def test_a_fixed_vocabulary_does_not_grow(db):
    Category.objects.create(name="Loose Tea")
    product = Product.objects.create(name="Oolong")
    post = hosts.write_tags(mirrored(product), add=["loose tea"])
    with pytest.raises(InvalidInput, match="no category 'Cups'"):
        hosts.write_tags(post, add=["Cups"])
    assert mirrored_tags(product) == ["Loose Tea"]
    product.delete()
    with pytest.raises(InvalidInput, match="no longer exists"):
        hosts.write_tags(post, remove=["Loose Tea"])


def test_tags_that_a_function_gives_cannot_be_written(db):
    ticket = Ticket.objects.create(team=Group.objects.create(name="ours"), subject="Printer")
    scope = f"team-{ticket.team_id}"
    assert (hosts.is_writable(scope), hosts.is_writable("blog.article")) == (False, True)
    with pytest.raises(InvalidInput, match="Edit the object itself"):
        hosts.write_tags(mirrored(ticket, scope), add=["paper"])


def test_a_subclass_gets_its_tags_where_its_own_field_reads_them(db):
    review = Review.objects.create(headline="Sleeper to Vienna")
    post = hosts.write_tags(mirrored(review, "blog.article"), add=["night trains"])
    assert list(review.tags.names()) == ["night trains"]
    hosts.write_tags(post, remove=["night trains"])
    assert not review.tags.exists()


def test_a_tag_added_through_the_parent_class_can_be_removed(db):
    review = Review.objects.create(headline="Sleeper to Vienna")
    article = Article.objects.get(pk=review.pk)
    article.tags.add("wrong", "right")
    hosts.write_tags(mirrored(review, "blog.article"), remove=["wrong"])
    assert list(article.tags.names()) == mirrored_tags(review, "blog.article") == ["right"]
