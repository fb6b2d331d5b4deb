"""A site's paths as days, with its variables in keeping with each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step
from dasarian.core.variables import EXTREMES, VARIABLES
from dasarian.crops import fao56
from dasarian.crops.reference import MJ_A_DAY_PER_WATT
from dasarian.daily.generic import generic_record
from dasarian.daily.rain import has_wet_spans, rain_days
from dasarian.daily.span import Span, day_of_year
from dasarian.daily.weather import bounded, weather_days, wetness_of
from dasarian.daily.years import FEWEST_YEARS, Years

Source = Literal["record", "generic"]
DECIMALS = 2
# °C between a day's minimum and its maximum.
LEAST_RANGE = 0.5
# The shares of the sun's radiation that reach the ground on the dullest and the clearest days.
_SKIES = (0.06, 0.82)
# Wind and evaporation never quite stop: a day has at least this share of its period's mean.
_LEAST_SHARE = 0.2
# Each is made after those that bound it.
_ORDER = dict.fromkeys(["rain", "temperature_max", "temperature_min", *VARIABLES])


@dataclass(frozen=True)
class Days:
    """(day, path) values from the day `first`. `source` says whose days they resemble."""

    first: int
    values: Floats
    source: Source

    @property
    def end(self) -> int:
        return self.first + len(self.values)


def site_days(
    site: Site, span: Span, paths: Mapping[str, Floats], record_of: Callable[[Key], Series | None]
) -> dict[str, Days]:
    """From each variable's (period, path) values. `record_of` gives a series' daily record, if it has one."""
    found: dict[str, Days] = {}
    wetness = rain_record = None
    for name in (name for name in _ORDER if name in paths):
        key = Key(site.name, name)
        record, years, source = _pattern(key, record_of(key), span)
        if name == "rain":
            days = rain_days(paths[name], span, record, years)
            wetness, rain_record = wetness_of(days) if len(paths) > 1 else None, record_of(key)
        else:
            behind = rain_record if source == "record" else generic_record(Key(site.name, "rain"), span.first)
            rain = (behind, wetness) if behind and wetness is not None else None
            means = paths[name] / span.lengths[:, None] if VARIABLES[name].sums else paths[name]
            means = np.ascontiguousarray(means, dtype=np.float32)
            days = weather_days(means, span, record, years, rain, own=source == "record")
            days = bounded(days, span, *_bounds(name, site, span, means, found))
            days.round(DECIMALS, out=days)
        found[name] = Days(span.first, days, source)
    return found


def _pattern(key: Key, record: Series | None, span: Span) -> tuple[Series, Years, Source]:
    """The series' own record if it is long enough, and otherwise the generic one."""
    if record and len(years := Years(record, span.first)) >= FEWEST_YEARS:
        longest = 31 if span.lengths[0] > 11 else 11
        if key.variable != "rain" or has_wet_spans(years.of(record), longest):
            return record, years, "record"
    record = generic_record(key, span.first)
    return record, Years(record, span.first), "generic"


def _bounds(
    name: str, site: Site, span: Span, means: Floats, found: Mapping[str, Days]
) -> tuple[Floats | float, Floats | float]:
    low, high = VARIABLES[name].bounds(Step.DAY)
    coolest, warmest = (found[each].values if each in found else None for each in EXTREMES)
    if name == "temperature_min" and warmest is not None:
        return low, warmest - LEAST_RANGE
    if name == "temperature":
        return low if coolest is None else coolest, high if warmest is None else warmest
    if name in ("wind_speed", "evaporation"):
        return span.repeated(_LEAST_SHARE * means), high
    if name not in ("sunshine", "solar_radiation"):
        return low, high
    top, daylight = fao56.sun(site.latitude or 0, day_of_year(span.first, span.days)[:, None])
    # A path's own mean always fits, even where the latitude is not known.
    own = span.repeated(means)
    if name == "sunshine":
        return low, np.maximum(daylight.astype(np.float32), own, out=own)
    least, most = ((each * top / MJ_A_DAY_PER_WATT).astype(np.float32) for each in _SKIES)
    return np.minimum(least, own), np.maximum(most, own)
