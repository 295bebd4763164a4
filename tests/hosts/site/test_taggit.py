import contextlib
import io
import uuid

import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.test.utils import CaptureQueriesContext
from taggit.models import Tag, TaggedItem

import tagsuggest
from tagsuggest import hosts
from tagsuggest.hosts import registry
from tagsuggest.models import Change, Post, Snapshot

from .blog.forms import ArticleForm
from .blog.models import Article, Photo, Review
from .recipes.models import Recipe
from .support import ask, mirrored_tags, offered, permit, post_of

SCOPE = "blog.article"


def write(headline, *tags, model=Article, **fields):
    article = model.objects.create(headline=headline, **fields)
    article.tags.add(*tags)
    return article


@pytest.fixture
def editor(ann):
    return permit(ann, "change_article")


def test_a_save_is_mirrored_at_the_commit_and_not_before(commit, editor):
    with commit():
        article = write("Sleeper to Vienna", "night trains", "Austria", body="<p>Bunks</p><p>&amp; tea</p>")
        assert not Post.objects.exists()
    post = post_of(article)
    assert (post.title, post.description, post.created) == ("Sleeper to Vienna", "Bunks & tea", article.written)
    assert (post.owner, post.public, post.resource) == (None, True, None)
    assert mirrored_tags(article) == ["night trains", "Austria"]
    assert "night trains" in offered(editor, scope=SCOPE, title="A sleeper to Vienna")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda article: article.tags.remove("tea"), ["rail"]),
        (lambda article: article.tags.clear(), []),
        (lambda article: article.tags.set(["rail", "maps"]), ["rail", "maps"]),
        (lambda article: Tag.objects.filter(name="tea").delete(), ["rail"]),
        (lambda article: TaggedItem.objects.filter(tag__name="rail").delete(), ["tea"]),
        (lambda article: Tag(pk=Tag.objects.get(name="tea").pk, name="Chai", slug="chai").save(), ["Chai", "rail"]),
    ],
)
def test_each_way_of_changing_tags_is_mirrored(commit, change, expected):
    with commit():
        article = write("Tea on trains", "tea", "rail")
    with commit():
        change(article)
    assert mirrored_tags(article) == expected


def test_the_merge_in_taggits_admin_is_mirrored(commit, admin_client):
    with commit():
        article = write("Tea", "teas")
    chosen = {"action": "render_tag_form", "_selected_action": list(Tag.objects.values_list("pk", flat=True))}
    form = admin_client.post("/admin/taggit/tag/", chosen).url
    with commit():
        admin_client.post(form, {"new_tag_name": "tea"})
    assert mirrored_tags(article) == ["tea"]


def test_a_deleted_object_is_forgotten(commit, editor):
    with commit():
        write("Tea", "oolong")
    assert offered(editor, "complete", scope=SCOPE, typed="oo") == ["oolong"]
    with commit():
        Article.objects.all().delete()
    assert offered(editor, "complete", scope=SCOPE, typed="oo") == []


def test_another_model_in_the_join_table_stays_out_and_a_subclass_comes_in(commit):
    with commit():
        article, review = write("Tea", "tea"), write("A kettle", "kettles", model=Review)
        Photo.objects.create(pk=article.pk).tags.add("secret")
    assert mirrored_tags(article) == ["tea"]
    assert mirrored_tags(review, SCOPE) == ["kettles"]


def test_custom_through_and_tag_models_and_two_fields_of_one_model(commit, ann):
    with commit():
        recipe = Recipe.objects.create(name="Dal", cook=ann)
        recipe.tags.add("weeknight")
        recipe.ingredients.add("red lentils")
    assert (mirrored_tags(recipe), mirrored_tags(recipe, "ingredients")) == (["weeknight"], ["red lentils"])
    with commit():
        recipe.delete()
    assert not Post.objects.exists()


def test_a_primary_key_given_in_another_spelling_names_the_same_post(commit, ann):
    key = uuid.uuid4()
    with commit():
        recipe = Recipe.objects.create(pk=key.hex.upper(), name="Dal", cook=ann)
    assert post_of(Recipe(pk=key)).title == "Dal"
    with commit():
        recipe.delete()
    assert not Post.objects.exists()


def test_an_owned_object_is_private_until_public_says_otherwise(commit, ann, bob):
    with commit():
        recipe, orphan = Recipe.objects.create(name="Dal", cook=ann), Recipe.objects.create(name="Dal")
        recipe.tags.add("weeknight")
        orphan.tags.add("weekend")
    assert offered(ann, "complete", scope="recipes.recipe", typed="week") == ["weeknight"]
    assert offered(bob, "complete", scope="recipes.recipe", typed="week") == []
    with commit():
        recipe.shared = True
        recipe.save()
    assert offered(bob, "complete", scope="recipes.recipe", typed="week") == ["weeknight"]
    assert not post_of(recipe, "ingredients").public


def test_ownerless_objects_serve_only_those_who_may_add_or_change_them(ann, bob, make_user):
    assert ask(permit(make_user("cy"), "view_article", "change_photo"), scope=SCOPE).status_code == 403
    assert ask(permit(ann, "add_article"), scope=SCOPE).status_code == 200
    assert ask(permit(bob, "change_article"), scope=SCOPE).status_code == 200


def test_nobody_can_write_into_a_models_scope(editor):
    assert ask(editor, "posts", scope=SCOPE, url="id:1", tags=["spam"], public=True).status_code == 403


def test_an_edited_object_does_not_vote_for_its_own_tags(commit, editor):
    with commit():
        article = write("Sleeper to Vienna", "night trains")
    question = {"scope": SCOPE, "title": article.headline}
    assert "night trains" not in offered(editor, **question, object=article.pk)
    assert "night trains" in offered(editor, **question, object="no such key")
    field = str(ArticleForm(instance=article)["tags"])
    assert f'data-object="{article.pk}"' in field
    assert 'data-title="headline"' in field


def test_what_is_past_a_limit_is_left_out_and_the_rest_is_kept(commit):
    with commit():
        article = write("Long", *(f"tag {number}" for number in range(205)), body="word " * 10_000)
    assert len(mirrored_tags(article)) == 200


@pytest.mark.django_db(transaction=True)
def test_a_rollback_mirrors_nothing():
    with contextlib.suppress(ZeroDivisionError), transaction.atomic():
        write("Gone", "gone")
        raise ZeroDivisionError
    with transaction.atomic():
        with contextlib.suppress(ZeroDivisionError), transaction.atomic():
            write("Gone too", "gone")
            raise ZeroDivisionError
        write("Kept", "kept")
    assert list(Post.objects.values_list("title", flat=True)) == ["Kept"]


@pytest.mark.django_db(transaction=True)
def test_with_autocommit_off_a_save_works_and_a_sync_mirrors_it():
    transaction.set_autocommit(False)
    try:
        article = write("Tea", "tea")
        transaction.commit()
    finally:
        transaction.rollback()
        transaction.set_autocommit(True)
    hosts.sync()
    assert mirrored_tags(article) == ["tea"]


@pytest.mark.django_db(transaction=True)
def test_a_failure_in_mirroring_never_fails_the_save_and_a_sync_mends_it(caplog):
    def refuse(execute, sql, *arguments):
        if "tagsuggest_" in sql:
            raise DatabaseError("no such table")
        return execute(sql, *arguments)

    with connection.execute_wrapper(refuse), transaction.atomic():
        article = write("Tea", "tea")
    assert "tagsuggest_sync" in caplog.text
    hosts.sync()
    assert mirrored_tags(article) == ["tea"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("block", [transaction.atomic, contextlib.nullcontext])
def test_mirroring_costs_the_same_for_few_tags_and_many(block, monkeypatch):
    monkeypatch.setattr("tagsuggest.models.changes._check_length", lambda scope: None)  # one save in a hundred

    def our_queries(count):
        with CaptureQueriesContext(connection) as queries, block():
            write("Tea", *(f"tag {count} {number}" for number in range(count)))
        return sum("tagsuggest_" in query["sql"] for query in queries)

    assert 0 < our_queries(2) == our_queries(25)


def test_a_save_that_changes_nothing_writes_nothing(commit, django_assert_num_queries):
    with commit():
        article = write("Tea", "tea")
    with django_assert_num_queries(1 + 5), commit():
        article.save()


def test_a_change_made_while_mirroring_is_not_overwritten(commit, monkeypatch):
    article, host = write("Old", "tea"), registry.hosts["blog.article.tags"]
    read = host.read

    def read_and_fall_behind(pks):
        found = read(pks)
        Article.objects.update(headline="New")
        return found

    monkeypatch.setattr(host, "read", read_and_fall_behind)
    hosts.sync(SCOPE)
    assert post_of(article).title == "New"


def test_sync_loads_and_then_catches_what_sent_no_signal(db):
    kept, edited, gone = write("Kept", "a"), write("Edited", "b"), write("Gone", "c")
    assert hosts.unsynced_scopes() == [SCOPE]
    assert sync() == "Checked 3 objects: 3 saved, 0 removed.\n"
    assert hosts.unsynced_scopes() == []
    assert Snapshot.objects.filter(scope=SCOPE).exists()
    Article.objects.filter(pk=edited.pk).update(headline="Edited again")
    Tag.objects.filter(name="b").update(name="B")
    gone.delete()
    assert sync(scope=SCOPE) == "Checked 3 objects: 1 saved, 1 removed.\n"
    assert (post_of(edited).title, mirrored_tags(edited), mirrored_tags(kept)) == ("Edited again", ["B"], ["a"])
    log = list(Change.objects.values_list("token"))
    assert sync() == "Checked 2 objects: 0 saved, 0 removed.\n"
    assert list(Change.objects.values_list("token")) == log


def test_sync_works_in_bulk(db, django_assert_max_num_queries):
    Article.objects.bulk_create(Article(headline=f"Article {number}") for number in range(1000))
    steps = []
    with django_assert_max_num_queries(70):
        hosts.sync(SCOPE, lambda *step: steps.append(step), publish=False)
    assert steps == [(900, 1000), (1000, 1000)]
    assert Post.objects.count() == 1000


def test_sync_removes_the_posts_of_a_field_that_was_renamed(db):
    article = write("Tea", "tea")
    hosts.sync()
    Post.objects.update(object_id=f"blog.article.old_name:{article.pk}", source=1)
    hosts.sync()
    assert list(Post.objects.values_list("object_id", flat=True)) == [f"blog.article.tags:{article.pk}"]


def test_a_retraining_syncs_first(db):
    article = write("Tea", "tea")
    tagsuggest.retrain(scope=SCOPE)
    assert mirrored_tags(article) == ["tea"]


def sync(**options):
    output = io.StringIO()
    call_command("tagsuggest_sync", stdout=output, **options)
    return output.getvalue()
