import pytest


@pytest.fixture
def signed_in(client, ann):
    client.force_login(ann)
    return client
