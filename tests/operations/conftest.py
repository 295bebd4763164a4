import pytest

from tagsuggest.services.live import forget_all
from tests.operations.corpus import fill


@pytest.fixture(autouse=True)
def _quick_training(settings):
    settings.TAGSUGGEST = {"TOPICS": 3, "SWEEPS": 5}
    forget_all()


@pytest.fixture
def site(ann, bob):
    fill([ann, bob])
