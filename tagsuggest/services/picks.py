"""How often shown suggestions are picked, as totals for each day."""

from datetime import date, timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone

from tagsuggest.errors import InvalidInput
from tagsuggest.models import DailyPicks
from tagsuggest.models.base import database

MOST_SHOWN = 1000


def count_picks(scope: str, shown: Any, picked: Any) -> None:
    for field, value in (("shown", shown), ("picked", picked)):
        most = MOST_SHOWN if field == "shown" else shown
        if type(value) is not int or not 0 <= value <= most:
            raise InvalidInput(f"{field} must be a whole number from 0 to {most:,}.", field)
    totals, day = DailyPicks.objects.using(database()), _today()
    add = {"shown": F("shown") + shown, "picked": F("picked") + picked}
    if not totals.filter(scope=scope, day=day).update(**add):
        totals.get_or_create(scope=scope, day=day)
        totals.filter(scope=scope, day=day).update(**add)


def recent_picks(scope: str, days: int = 90) -> list[DailyPicks]:
    totals = DailyPicks.objects.using(database()).filter(scope=scope, shown__gt=0)
    return list(totals.filter(day__gt=_today() - timedelta(days)).order_by("day"))


def _today() -> date:
    """In the site's time zone, whichever one the request has activated."""
    return timezone.now().astimezone(timezone.get_default_timezone()).date()
