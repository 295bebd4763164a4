import pytest

from tagsuggest.services.backlog import batches
from tests.tidy.support import teach


@pytest.fixture
def taught(ann):
    teach(ann)


@pytest.fixture
def signed_in(client, ann):
    client.force_login(ann)
    return client


@pytest.fixture
def short_steps(monkeypatch):
    monkeypatch.setattr(batches, "STEP", 2)
