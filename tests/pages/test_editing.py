import random
import string
from datetime import UTC, datetime

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

import tagsuggest
from tagsuggest import limits
from tagsuggest.models import Post
from tagsuggest.models.posts import UNDATED
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts

OLD = datetime(2015, 3, 1, tzinfo=UTC)


def stored(user, url, **fields):
    (pk,) = save_drafts([Draft(user.pk, url, **fields)]).values()
    return Post.objects.get(pk=pk)


def address(name, post=None):
    return reverse(f"tagsuggest:{name}", args=[post.pk] if post else [])


def as_shown(response):
    """What a browser would send back if nothing were touched."""
    page = LexborHTMLParser(response.text)
    inputs = {node.attributes["name"]: node.attributes for node in page.css("#bookmark input[name]")}
    values = {name: "on" if "checked" in given else given.get("value") or "" for name, given in inputs.items()}
    return values | {node.attributes["name"]: node.text() for node in page.css("#bookmark textarea")}


def only_post():
    return Draft.of(Post.objects.get())


def test_a_new_bookmark_is_private_unless_shared(signed_in):
    form = as_shown(signed_in.get(address("add"), {"url": "https://e.test/a", "title": "Tea", "description": "a\nb"}))
    signed_in.post(address("add"), form | {"tags": "tea, .net"})
    post = only_post()
    assert (post.title, post.description, post.tags, post.hidden) == ("Tea", "a\nb", ["tea", ".net"], [])
    assert not post.public
    signed_in.post(address("add"), {"url": "https://e.test/b", "public": "on"})
    assert Post.objects.get(public=True).url == "https://e.test/b"


@pytest.mark.parametrize("method", ["get", "post"])
def test_adding_a_saved_url_opens_it_and_loses_neither_text(signed_in, ann, method):
    post = stored(ann, "https://e.test/a", title="Stored", tags=["tea"])
    sent = {"url": "http://E.test/a/?utm_source=x", "title": "Just typed"}
    response = getattr(signed_in, method)(address("add"), sent, follow=True)
    assert response.redirect_chain == [(address("edit", post), 302)]
    assert as_shown(response)["title"] == only_post().title == "Stored"
    assert "Just typed" in response.text
    assert "Just typed" not in signed_in.get(address("edit", post)).text
    assert signed_in.post(address("lookup"), sent).json() == {"edit": address("edit", post)}


@pytest.mark.parametrize("url", ["https://e.test/a", "https://e.test/moved"])
def test_an_edit_keeps_hidden_tags_notes_and_the_date(signed_in, ann, bob, url):
    tags = [".gift", "a, b", '5"']
    post = stored(ann, "https://e.test/a", tags=tags, hidden=[".gift"], notes="For Sam", public=True, created=OLD)
    form = as_shown(signed_in.get(address("edit", post))) | {"url": url, "title": "Edited"}
    signed_in.post(address("edit", post), form)
    del form["notes"]
    assert signed_in.post(address("edit", post), form).status_code == 302
    assert only_post() == Draft(
        ann.pk, url, "Edited", "", tags, True, OLD, notes="For Sam", hidden=[".gift"], unconfirmed=[]
    )
    assert tagsuggest.complete(bob, "gift") == []


def test_a_corrected_tag_is_not_offered_again(signed_in, ann):
    post = stored(ann, "https://e.test/a", tags=["pyhton"])
    assert tagsuggest.complete(ann, "py")[0].tag == "pyhton"
    signed_in.post(address("edit", post), {"url": "https://e.test/b", "tags": "python"})
    assert [match.tag for match in tagsuggest.complete(ann, "py")] == ["python"]


def test_saving_the_form_confirms_applied_tags(signed_in, ann):
    post = stored(ann, "https://e.test/a", tags=["tea"], unconfirmed=["tea"])
    signed_in.post(address("edit", post), {"url": post.url, "tags": "tea"})
    assert only_post().unconfirmed == []


def test_an_edit_to_a_saved_url_asks_before_merging(signed_in, ann):
    fields = {"description": "Theirs", "notes": "Mine", "tags": ["Tea", ".gift"], "hidden": [".gift"], "created": OLD}
    other = stored(ann, "https://e.test/a", title="Other", **fields)
    post = stored(ann, "https://e.test/b", created=UNDATED)
    form = {"url": "https://e.test/a/", "title": "Edited", "description": "New", "tags": "tea, green", "public": "on"}
    for answer in ({}, {"merge": post.pk}):
        assert "Merge the two" in signed_in.post(address("edit", post), form | answer).text
        assert sorted(Post.objects.values_list("title", flat=True)) == ["", "Other"]
    signed_in.post(address("edit", post), form | {"merge": other.pk})
    merged = only_post()
    assert (merged.title, merged.description, merged.notes) == ("Edited", "New\n\nTheirs", "Mine")
    assert (merged.tags, merged.hidden) == (["tea", "green", ".gift"], [".gift"])
    assert (merged.public, merged.created) == (False, OLD)


def test_a_merge_past_the_tag_limit_keeps_both(signed_in, ann):
    other = stored(ann, "https://e.test/a", tags=list(map(str, range(limits.TAGS_PER_POST))))
    post = stored(ann, "https://e.test/b")
    response = signed_in.post(address("edit", post), {"url": other.url, "tags": "one more", "merge": other.pk})
    assert "at most 200 tags" in response.text
    assert Post.objects.count() == 2


def test_deleting_takes_a_post_and_returns_only_within_the_site(signed_in, ann):
    post = stored(ann, "https://e.test/a")
    assert "Delete this bookmark?" in signed_in.get(address("delete", post)).text
    assert signed_in.post(address("edit", post) + "?next=/here/", {"url": post.url}).url == "/here/"
    assert signed_in.post(address("delete", post) + "?next=//elsewhere.test/").url == address("list")
    assert not Post.objects.exists()


def test_odd_input_is_saved_or_refused_with_the_text_kept(signed_in):
    long_url = "https://e.test/" + "".join(random.Random(0).choices(string.ascii_letters, k=6000))
    assert signed_in.post(address("add"), {"url": long_url, "description": "word " * 50_000}).status_code == 302
    for bad in ({"url": long_url * 2}, {"url": " "}, {"title": "a\0b"}, {"tags": "x" * 300}):
        response = signed_in.post(address("add"), {"url": "https://e.test/b", "description": "Keep me"} | bad)
        assert list(response.context["form"].errors) == list(bad)
        assert as_shown(response)["description"] == "Keep me"
    assert Post.objects.get().url == long_url


@pytest.mark.parametrize("name", ["detail", "edit", "delete"])
def test_only_the_owner_reaches_a_bookmark(signed_in, ann, bob, name):
    for post in stored(bob, "https://e.test/a", public=True), stored(ann, "https://e.test/a", scope="tenant"):
        assert signed_in.post(address(name, post), {"url": post.url}).status_code == 404
    assert signed_in.get(reverse(f"tagsuggest:{name}", args=[10**30])).status_code == 404


def refuse_everyone(user, scope):
    return False


def test_pages_need_a_user_who_may_use_the_scope(client, ann, settings):
    assert client.get(address("list")).url.startswith(settings.LOGIN_URL)
    client.force_login(ann)
    settings.TAGSUGGEST = {"SCOPE_ACCESS": f"{__name__}.refuse_everyone"}
    assert client.get(address("list")).status_code == 403


def test_a_tag_hidden_elsewhere_is_saved_hidden(client, ann):
    client.force_login(ann)
    stored(ann, "https://e.test/1", tags=[".gift"], hidden=[".gift"])
    other = stored(ann, "https://e.test/2", tags=["books"], public=True)
    client.post(address("add"), {"url": "https://e.test/3", "tags": ".gift, .net", "public": "on"})
    client.post(address("edit", other), {"url": other.url, "tags": "books, .gift", "public": "on"})
    shown = Post.objects.filter(links__hidden=False).values_list("links__spelling", flat=True)
    assert (sorted(shown), Post.objects.filter(links__hidden=True).count()) == ([".net", "books"], 3)


def test_the_form_can_stop_hiding_a_tag(signed_in, ann, bob):
    post = stored(ann, "https://e.test/1", tags=[".net", ".gift"], hidden=[".net", ".gift"], public=True)
    page = signed_in.get(address("edit", post))
    labels = LexborHTMLParser(page.text).css("fieldset label")
    boxes = {label.text().strip(): label.css_first("input").attributes["name"] for label in labels}
    signed_in.post(address("edit", post), as_shown(page) | {boxes["Stop hiding .net"]: "on"})
    assert [found.tag for found in tagsuggest.complete(bob, ".")] == [".net"]


def test_a_title_with_a_line_break_keeps_its_words_apart(signed_in, ann):
    post = stored(ann, "https://e.test/1", title="Night trains\nare back")
    assert as_shown(signed_in.get(address("edit", post)))["title"] == "Night trains are back"


def test_a_tag_removed_in_the_form_is_kept_from_the_backlog(client, ann):
    client.force_login(ann)
    post = stored(ann, "https://e.test/1", tags=["python", "books"])
    client.post(address("edit", post), {"url": post.url, "tags": "books"})
    assert [proposal.spelling for proposal in post.proposals.all()] == ["python"]


def test_deleting_leads_back_to_where_the_edit_began_unless_that_is_gone(signed_in, ann):
    def delete_from(page):
        link = LexborHTMLParser(signed_in.get(page).text).css_first("a.danger")
        return signed_in.post(link.attributes["href"]).url

    first, second = stored(ann, "https://e.test/1"), stored(ann, "https://e.test/2")
    assert delete_from(f"{address('edit', first)}?next={address('review')}") == address("review")
    assert delete_from(address("detail", second)) == address("list")
