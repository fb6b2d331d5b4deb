"""The season so far, whether its rains have begun, and where its total is heading."""

from dataclasses import replace

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.normals import Normal, joined_without_gaps
from dasarian.classes.season_status import possible_rains, statuses
from dasarian.classes.seasons import Season
from dasarian.classes.site_seasons import SiteSeasons, site_seasons
from dasarian.core import periods
from dasarian.core.arrays import Ints, read_only
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.paths import Forecast, sorted_quantiles
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.classify.season import normal_onset
from dasarian.jobs.forecast.totals import Terciles
from dasarian.jobs.monitor.fallen import fallen, same_spans
from dasarian.jobs.monitor.parts import Heading, Onset, PastSeason, SeasonSoFar
from dasarian.jobs.monitor.request import MonitorRequest

_BEGUN = {"awaited": False, "no_onset": False, "under_way": True, "finished": True, "no_end": True}


def season_so_far(rain: Series, forecast: Forecast | None, request: MonitorRequest) -> SeasonSoFar:
    """The season that the last period of `rain` belongs to. `forecast` starts where `rain` ends."""
    cycle, last, onset = rain.step.cycle, rain.end - 1, None
    first, length, wet = last - last % cycle, cycle, (0, cycle - 1)
    if rain.step is Step.DASARIAN:
        site = site_seasons(rain, request.normal_years, request.agronomic, request.season_rule, request.family)
        normal, no_onset = site.normal, Message("monitor.always_wet")
        if site.regime == "unknown":
            raise CannotFitError("monitor.no_whole_year")
        for first, season in site.occurrences(last, 1):
            length, wet, onset = season.next_driest, (season.rise, season.fall), _onset(site, first, season, forecast)
    else:
        normal = Normal.of(gaps.mended(rain), request.normal_years, family=request.family)
        if not normal.counts.all():
            raise CannotFitError("monitor.no_whole_year")
        first, no_onset = last - (last - int(normal.means.argmin())) % cycle, Message("classify.monthly")
        wet = tuple(np.flatnonzero(np.roll(normal.means, -first) >= normal.means.mean())[[0, -1]].tolist())
    so_far = fallen(rain, first, rain.end, request.normal_years)
    whole = range(first, first + length)
    heading = _heading(rain, forecast, normal, whole, wet, request.levels) if forecast else None
    undefined = so_far.undefined | ({} if onset else {"onset": no_onset})
    undefined |= {} if heading else {"heading": Message("monitor.no_forecast")}
    name = _name(first, wet, cycle)
    return SeasonSoFar(**vars(replace(so_far, undefined=undefined)), name=name, onset=onset, heading=heading)


def _name(first: int, wet: tuple[int, int], cycle: int) -> str:
    begin, finish = (1970 + (first + each) // cycle for each in wet)
    return str(begin) if begin == finish else f"{begin}/{finish % 100:02}"


def _onset(site: SiteSeasons, first: int, season: Season, forecast: Forecast | None) -> Onset:
    def median(onsets: Ints, fewest: float) -> str | None:
        found = np.sort(onsets[onsets >= 0])
        return periods.label(Step.DASARIAN, first + int(found[(len(found) - 1) // 2])) if len(found) >= fewest else None

    elapsed = site.history.end - first
    possible = possible_rains(*gaps.bounds(site.history, first, first + season.reach), elapsed)
    status = statuses(season.dates([possible])[0])[site.rule]
    begun, chance, expected = _BEGUN.get(status), None, None
    date = median(site.dates(first, season)[0], 1)
    onsets = season.onset(np.nan_to_num(site.paths(first, season, forecast)), site.rule) if forecast else None
    if date:
        begun = True
    elif onsets is not None:
        chance, expected = float(((onsets >= 0) & (onsets < elapsed)).mean()), median(onsets, len(onsets) / 2)
    usual = normal_onset(site, first, season, smoothed=onsets is not None)
    return Onset(
        rule=site.rule,
        status=status,
        begun=begun,
        date=date,
        chance_begun=1.0 if begun else chance,
        expected=expected,
        normal=None if usual is None else periods.label(Step.DASARIAN, first + usual),
    )


def _heading(
    rain: Series, forecast: Forecast, normal: Normal, span: range, wet: tuple[int, int], levels: tuple[float, ...]
) -> Heading | None:
    step, first, stop = rain.step, span.start, span.stop
    running = np.sort(joined_without_gaps(rain, forecast, first, stop).cumsum(axis=1).T)
    if np.isnan(totals := running[-1]).any():
        return None
    bands = read_only(np.ascontiguousarray(sorted_quantiles(running, levels).T.round(1)))
    firsts, years = same_spans(normal, first, stop)
    curves = {
        _name(begin, wet, step.cycle): curve
        for begin, curve in zip(firsts, read_only(years.cumsum(axis=1)), strict=True)
        if begin < first and not np.isnan(curve[-1])
    }
    usual, terciles = np.full(len(span), np.nan), None
    if normal.counts.min() >= FEWEST_NORMAL_YEARS and (ordinary := normal.smoothed(first, stop)) is not None:
        usual = ordinary.mean(axis=0).cumsum()
        lower, upper = sorted_quantiles(np.sort(ordinary.sum(axis=1)), (1 / 3, 2 / 3))
        below, above = float((totals < lower).mean()), float((totals > upper).mean())
        terciles = Terciles(below=below, normal=round(1 - below - above, 3), above=above) if lower < upper else None
    return Heading(
        end=periods.last_day(step, stop - 1),
        mean=round(float(totals.mean()), 1),
        quantiles=dict(zip(map(str, levels), bands[:, -1].tolist(), strict=True)),
        normal=None if np.isnan(usual[-1]) else round(float(usual[-1]), 1),
        terciles=terciles,
        dates=tuple(periods.labels(step, first, len(span))),
        cumulative=dict(zip(map(str, levels), bands, strict=True)),
        cumulative_normal=read_only(usual.round(1)),
        past=tuple(PastSeason(name=name, total=round(float(curve[-1]), 1)) for name, curve in curves.items()),
        _curves=curves,
    )
