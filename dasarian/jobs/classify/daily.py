"""Adds the daily onset to a site's seasons."""

from dataclasses import replace

from dasarian.classes.daily_onset import DailyRule
from dasarian.core.aggregation import aggregate
from dasarian.core.messages import Message
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.daily.site import Days
from dasarian.jobs.classify.request import ClassifyRequest
from dasarian.jobs.classify.result import SiteClasses
from dasarian.jobs.daily.days import days_of, first_day
from dasarian.jobs.daily.onset import Search
from dasarian.jobs.forecaster import Ensemble
from dasarian.jobs.history import History


def with_daily_onsets(
    site: SiteClasses, request: ClassifyRequest, history: History, rain: Ensemble | None = None
) -> SiteClasses:
    """Without a forecast of `rain`, it takes the observed days."""
    if not (request.daily and site.season and site.season.seasons):
        return site
    settings = {name: getattr(request, f"daily_onset_{name}") for name in ("rain", "days", "spell", "within")}
    rule, seasons = DailyRule(**settings, wet_day=request.wet_day), site.season.seasons
    searches = [
        Search.of(rule, each.agronomic.earliest, each.agronomic.end.normal, request.daily_onset_from)
        for each in seasons
    ]
    key, since = Key(site.site, "rain"), min(each.read_from for each in searches)
    record = aggregate(history.series(key), Step.DAY) if history.step.finer_than(Step.DASARIAN) else history.days(key)
    if rain:
        days = days_of(history, {"rain": rain}, since=since)["rain"]
    elif record:
        days = Days(since, record.between(since, max(since, first_day(history)))[:, None], "record")
    else:
        return replace(site, undefined=site.undefined | {"daily_onset": Message("daily.no_record")})
    dated = [
        replace(season, daily=search.onset(days, record, request.levels))
        for season, search in zip(seasons, searches, strict=True)
    ]
    return replace(site, season=replace(site.season, seasons=tuple(dated)))
