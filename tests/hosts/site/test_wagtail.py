import pytest
from django.contrib.auth.models import Group
from wagtail.models import GroupPagePermission, Page, PageViewRestriction

from tagsuggest import hosts
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post

from .news.models import Brief, Desk, LiveReport, NewsPage
from .support import ask, mirrored_tags, offered, permit, post_of


def draft(parent, title, *tags, **fields):
    page = parent.add_child(instance=NewsPage(title=title, live=False, **fields))
    page.tags.add(*tags)
    page.save_revision()
    return page


def publish(page):
    page.get_latest_revision().publish()
    return type(page).objects.get(pk=page.pk)


@pytest.fixture
def known(admin_user):
    return lambda typed: offered(admin_user, "complete", scope="news.newspage", typed=typed)


def test_only_what_is_published_is_suggested(commit, home, known):
    with commit():
        page = draft(home, "Merger", "takeover", body="<p>One</p><p>two</p>")
    assert known("take") == []
    with commit():
        page = publish(page)
    assert known("take") == ["takeover"]
    assert (post_of(page).description, post_of(page).created) == ("One two", page.first_published_at)
    with commit():
        page.tags.add("take two")
        page.save_revision()
    hosts.sync()
    assert known("take") == ["takeover"]
    with commit():
        Page.objects.get(pk=page.pk).unpublish()
    assert known("take") == []


def test_a_restriction_on_an_ancestor_withholds_a_live_page_at_once(commit, home, known):
    section = home.add_child(instance=Page(title="Members"))
    with commit():
        page = publish(draft(section, "Merger", "takeover"))
    with commit():
        restriction = PageViewRestriction.objects.create(page=section, restriction_type="login")
    assert known("take") == []
    with commit():
        page.move(home, "last-child")
    assert known("take") == ["takeover"]
    with commit():
        Page.objects.get(pk=page.pk).move(Page.objects.get(pk=section.pk), "last-child")
    assert known("take") == []
    with commit():
        restriction.delete()
    assert known("take") == ["takeover"]


def test_an_alias_is_not_counted_twice_and_a_deleted_page_is_forgotten(commit, home):
    with commit():
        page = publish(draft(home, "Merger", "takeover"))
        page.create_alias(update_slug="again")
    assert Post.objects.count() == 1
    with commit():
        NewsPage.objects.exclude(alias_of=None).delete()
        Page.objects.get(pk=page.pk).delete()
    assert not Post.objects.exists()


def test_wagtails_page_permissions_open_the_scope(commit, home, ann, bob):
    with commit():
        page = publish(draft(home, "Merger"))
    editors = Group.objects.create(name="Editors")
    GroupPagePermission.objects.create(group=editors, page=home, permission_type="change")
    ann.groups.add(editors)
    assert [ask(user, scope="news.newspage").status_code for user in (ann, bob)] == [200, 403]
    assert not hosts.may_change(ann, post_of(page))  # tagging from outside the editor publishes
    GroupPagePermission.objects.create(group=editors, page=home, permission_type="publish")
    assert hosts.may_change(type(ann).objects.get(pk=ann.pk), post_of(page))


def test_a_snippet_with_drafts_and_a_stream_field(commit, ann):
    editor = permit(ann, "change_brief")
    with commit():
        brief = Brief.objects.create(summary="Rates", content=[("text", "<p>Up <b>again</b></p>")], live=False)
        brief.desks.add(Desk.objects.create(name="Money"))
        brief.save_revision()
    assert offered(editor, "complete", scope="news.brief", typed="mo") == []
    with commit():
        publish(brief)
    assert offered(editor, "complete", scope="news.brief", typed="mo") == ["Money"]
    assert post_of(brief).description == "Up again"


def test_writing_tags_publishes_a_revision_but_never_someones_draft(commit, home):
    with commit():
        page = publish(draft(home, "Merger", "takeover"))
    hosts.write_tags(post_of(page), add=["city news"])
    page = NewsPage.objects.get(pk=page.pk)
    assert sorted(tag.name for tag in page.get_latest_revision_as_object().tags.all()) == ["city news", "takeover"]
    page.save_revision()
    with pytest.raises(InvalidInput, match="unpublished draft"):
        hosts.write_tags(post_of(page), remove=["takeover"])
    assert sorted(mirrored_tags(page)) == ["city news", "takeover"]


def test_writing_tags_to_a_page_of_a_subclass_keeps_its_own_fields_in_the_revision(commit, home):
    with commit():
        page = home.add_child(instance=LiveReport(title="Flood", place="Ghent"))
    hosts.write_tags(post_of(page, "news.newspage"), add=["weather"])
    revised = LiveReport.objects.get().latest_revision.as_object()
    assert (revised.place, [tag.name for tag in revised.tags.all()]) == ("Ghent", ["weather"])
    assert mirrored_tags(page, "news.newspage") == ["weather"]


def test_a_restriction_reaches_through_a_chain_of_aliases(commit, home):
    source = home.add_child(instance=Page(title="Members", slug="members"))
    alias = source.create_alias(update_slug="first").create_alias(update_slug="second")
    with commit():
        page = draft(alias, "Layoffs planned", "redundancies")
        publish(page)
    assert post_of(page).public
    with commit():
        PageViewRestriction.objects.create(page=source, restriction_type="login")
    assert not post_of(page).public


def test_a_page_that_fails_its_own_validation_is_refused_by_name(commit, home):
    with commit():
        page = home.add_child(instance=LiveReport(title="Election night", place="Town hall"))
    LiveReport.objects.update(place="")
    with pytest.raises(InvalidInput, match=r"Election night.*cannot be saved.*place"):
        hosts.write_tags(post_of(page, "news.newspage"), add=["votes"])


def test_a_tag_model_without_free_tagging_gets_no_new_tags(commit):
    with commit():
        brief = Brief.objects.create(summary="Rates")
        brief.save_revision().publish()
    with pytest.raises(InvalidInput, match="Create it first"):
        hosts.write_tags(post_of(brief), add=["Money"])
    assert not Desk.objects.exists()
