import pytest
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command

from tagsuggest import hosts
from tagsuggest.models import Post

from .links.forms import LinkForm
from .links.models import Label, Link, Profile
from .shop.models import Category, Product, Ticket
from .support import ask, mirrored_tags, offered, permit, post_of


def save_link(owner, *names, shared=False):
    link = Link.objects.create(owner=owner, url="https://rust.test/book", title="The book", shared=shared)
    link.labels.set([Label.objects.get_or_create(owner=owner, name=name)[0] for name in names])
    return link


def test_each_user_sees_the_spelling_of_their_own_tag_rows(commit, ann, bob):
    with commit():
        save_link(ann, "Rust")
        save_link(bob, "rust", "rusty-nails")
    assert offered(ann, "complete", scope="links.link", typed="ru") == ["Rust"]
    assert sorted(offered(bob, "complete", scope="links.link", typed="ru")) == ["rust", "rusty-nails"]
    assert 'data-syntax=" "' in str(LinkForm()["label_names"])


def test_one_profile_switch_shares_and_withdraws_all_of_a_users_links(commit, ann, bob):
    profile = Profile.objects.create(user=ann)
    with commit():
        save_link(ann, "borrowck", shared=True)
    for sharing in (True, False):
        with commit():
            profile.sharing = sharing
            profile.save()
        assert ("borrowck" in offered(bob, scope="links.link", url="https://rust.test/book")) == sharing


def test_changes_from_the_tags_side_are_mirrored(commit, ann):
    with commit():
        link = save_link(ann, "rust")
    label = Label.objects.create(owner=ann, name="books")
    for change, expected in [
        (lambda: label.link_set.add(link), ["rust", "books"]),
        (label.link_set.clear, ["rust"]),
        (Label.objects.all().delete, []),
    ]:
        with commit():
            change()
        assert mirrored_tags(link) == expected


def test_a_bulk_write_to_the_join_table_shows_after_a_refresh_and_keeps_the_date(commit, ann):
    with commit():
        link = save_link(ann)
    created = post_of(link).created
    Link.labels.through.objects.bulk_create([Link.labels.through(link=link, label=ann.label_set.create(name="bulk"))])
    with commit():
        hosts.refresh(Link.objects.all())
    assert (mirrored_tags(link), post_of(link).created) == (["bulk"], created)


def test_an_object_first_seen_by_a_sync_does_not_count_as_recent(ann):
    link = save_link(ann, "rust")
    hosts.sync()
    assert not post_of(link).is_dated


def test_an_object_that_the_hosts_function_fails_on_is_withdrawn_and_the_rest_go_on(commit, ann, bob):
    profile = Profile.objects.create(user=ann, sharing=True)
    with commit():
        failing = save_link(ann, "rust", shared=True)
    profile.delete()
    fine = save_link(bob, "books")
    with pytest.raises(CommandError, match=rf"1 could not be read.*\n  links.link.labels:{failing.pk}: .*no profile"):
        call_command("tagsuggest_sync", verbosity=0)
    assert (post_of(failing), mirrored_tags(fine)) == (None, ["books"])


def test_deleting_a_user_leaves_no_post(commit, ann):
    with commit():
        save_link(ann, "rust")
    with commit():
        ann.delete()
    assert not Post.objects.exists()


def test_a_fixed_vocabulary_offers_only_stored_spellings(commit, ann):
    with commit():
        Product.objects.create(name="Oolong").categories.create(name="Loose Tea")
    editor = permit(ann, "add_product")
    assert offered(editor, scope="shop.product", title="loose tea sampler with strainer") == ["Loose Tea"]
    assert Category.objects.count() == 1


def test_a_tenant_reaches_only_its_own_scope_and_a_moved_object_leaves_the_old_one(commit, ann):
    ours, theirs = Group.objects.create(name="ours"), Group.objects.create(name="theirs")
    ann.groups.add(ours)
    with commit():
        ticket = Ticket.objects.create(team=ours, subject="Printer", keywords="hardware, paper jam")
    assert offered(ann, "complete", scope=f"team-{ours.pk}", typed="jam") == ["paper jam"]
    assert ask(ann, scope=f"team-{theirs.pk}").status_code == 403
    with commit():
        ticket.team = theirs
        ticket.save()
    assert offered(ann, "complete", scope=f"team-{ours.pk}", typed="jam") == []
    assert list(Post.objects.values_list("scope", flat=True)) == [f"team-{theirs.pk}"]
    Ticket.objects.update(keywords="toner")
    assert hosts.sync(f"team-{ours.pk}").objects == 0
    assert hosts.sync(f"team-{theirs.pk}").saved == 1


def test_sync_names_the_scopes_when_given_a_wrong_one(db):
    with pytest.raises(CommandError, match=r"Choose from: blog\.article, "):
        call_command("tagsuggest_sync", scope="default")
