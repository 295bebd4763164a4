import io
import time
from datetime import UTC, datetime

from django.core.management import call_command

import tagsuggest
from tagsuggest.models import Run
from tagsuggest.training import stages

NOW = datetime(2024, 2, 1, tzinfo=UTC)


def tags(user, **asked):
    asked = {"title": "Bread flour oven", "now": NOW, "min_score": 0, **asked}
    return [suggestion.tag for suggestion in tagsuggest.suggest(user, **asked)]


def command(name, *arguments):
    output = io.StringIO()
    call_command(f"tagsuggest_{name}", *arguments, stdout=output)
    return output.getvalue()


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "Waited too long"
        time.sleep(0.05)
    return result


def ended(run):
    return wait_until(Run.objects.filter(pk=run.pk, is_open=None).first)


def explode(job):
    raise RuntimeError("out of luck")


def replace_work(monkeypatch, name, function):
    work = f"{function.__module__}.{function.__name__}"
    monkeypatch.setitem(stages.STAGES, name, stages.STAGES[name]._replace(work=work))
