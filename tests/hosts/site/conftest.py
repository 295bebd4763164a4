from functools import partial

import pytest
from wagtail.models import Collection, Locale, Page, Site


@pytest.fixture
def commit(django_capture_on_commit_callbacks, db):
    """`with commit():` stands for a transaction that commits."""
    return partial(django_capture_on_commit_callbacks, execute=True)


@pytest.fixture
def home(db):
    Locale.objects.create(language_code="en")
    Collection.add_root(name="Root")
    page = Page.add_root(title="Root", slug="root").add_child(instance=Page(title="Home", slug="home"))
    Site.objects.create(hostname="localhost", root_page=page, is_default_site=True)
    return page
