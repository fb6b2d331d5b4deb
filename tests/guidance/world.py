"""Gauges whose rain follows a signal that a centre can see, and that the gauges' own past does not show."""

from functools import cache

import numpy as np
from scipy.signal import lfilter

import dasarian
from dasarian.core import periods
from dasarian.core.steps import Step

FIRST, YEARS, SITES = 1985, 36, ("north", "south", "east")
COORDINATES = [{"name": name, "latitude": -7.0 - n, "longitude": 110.0 + n} for n, name in enumerate(SITES)]
ISSUES = (0, 1, 2, 3, 33, 34)  # the dasarians of the year on whose first day the centre issues
CORRELATION = 0.6
_RANDOM = np.random.default_rng(19)
SIGNAL = _RANDOM.standard_normal((len(SITES), 36 * YEARS))
_NOISE = _RANDOM.standard_normal(SIGNAL.shape)
NINO = 0.9 * lfilter([0.39], [1, -0.92], _RANDOM.standard_normal(12 * YEARS)).round(2)
RAIN = (9 + 2 * (CORRELATION * SIGNAL + 0.8 * _NOISE) - 0.9 * NINO.repeat(3)).clip(0) ** 2


def day(year, dasarian_of_year=0):
    return periods.label(Step.DASARIAN, 36 * (year - 1970) + dasarian_of_year)


def series(year, place=0, sites=SITES):
    """The records up to that dasarian."""
    stop = 36 * (year - FIRST) + place
    return [
        {
            "site": site,
            "variable": "rain",
            "start": day(FIRST),
            "values": RAIN[SITES.index(site), :stop].round(1).tolist(),
        }
        for site in sites
    ]


def nino(year):
    return [{"name": "nino34", "start": day(FIRST), "values": NINO[: 12 * (year - FIRST)].round(2).tolist()}]


def row(year, place, site="north", source="centre", **said):
    end = periods.last_day(Step.DASARIAN, 36 * (year - 1970) + place)
    return {
        "source": source,
        "site": site,
        "variable": "rain",
        "issued": day(year, place),
        "start": day(year, place),
        "end": end,
        **said,
    }


def hindcasts(years, signal=SIGNAL, scale=1.0, bias=0.0, source="centre"):
    return [
        row(
            year,
            place,
            site,
            source,
            members=[bias + scale * (80 + 20 * signal[n, 36 * (year - FIRST) + place] + off) for off in (-5, 5)],
        )
        for year in years
        for place in ISSUES
        for n, site in enumerate(SITES)
    ]


@cache
def plain(year, **fields):
    return dasarian.forecast(series=series(year), **fields)


def plume(year, value, spread=0.1, source="plume"):
    months = [f"{year}-{month:02}" for month in range(1, 10)]
    return [
        {
            "source": source,
            "site": "ocean",
            "variable": "nino34",
            "issued": day(year),
            "start": month,
            "end": month,
            "members": [value - spread, value + spread],
        }
        for month in months
    ]
