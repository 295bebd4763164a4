import os

import pytest
from django.contrib.auth.models import Permission

from benchmarks.deployment import Deployment
from tagsuggest.services.live import forget_all
from tests.operations.corpus import fill


@pytest.fixture(autouse=True)
def _quick_training(settings):
    settings.TAGSUGGEST = {"TOPICS": 3, "SWEEPS": 5}
    forget_all()


@pytest.fixture
def site(ann, bob):
    fill([ann, bob])


@pytest.fixture
def deployment(transactional_db, settings, tmp_path):
    """Starts processes on the test's database. A failing test shows what they printed."""
    with Deployment(tmp_path, TAGSUGGEST=settings.TAGSUGGEST | {"REQUESTS_PER_MINUTE": None}) as deployed:
        yield deployed
    print(deployed.log.read_text() if deployed.log.exists() else "")


@pytest.fixture
def staff(make_user):
    """staff("view_post", ...) is a staff user with just these of our permissions."""

    def make(*codenames):
        user = make_user("-".join(["staff", *codenames]), is_staff=True)
        user.user_permissions.set(
            Permission.objects.filter(content_type__app_label="tagsuggest", codename__in=codenames)
        )
        assert user.user_permissions.count() == len(codenames)
        return user

    return make


# It needs settings of its own, and `test_unusual_site.py` runs it with them.
collect_ignore = [] if os.environ.get("UNUSUAL_SITE") else ["unusual"]
