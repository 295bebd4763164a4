import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def _model_cache_in_a_scratch_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def make_user(db, django_user_model):
    return lambda name, **fields: django_user_model.objects.create_user(name, **fields)


@pytest.fixture
def ann(make_user):
    return make_user("ann")


@pytest.fixture
def bob(make_user):
    return make_user("bob")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI every test must run, so a skip fails the suite.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
