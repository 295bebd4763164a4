import pytest
from rest_framework.test import APIClient

from tagsuggest.api.throttle import counts_in


@pytest.fixture(autouse=True)
def _fresh_throttle():
    counts_in.cache_clear()


@pytest.fixture
def client_of():
    def signed_in(user):
        client = APIClient()
        client.default_format = "json"
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def api(client_of, ann):
    return client_of(ann)
