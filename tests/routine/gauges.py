"""Synthetic daily rain at three gauges, wet from November to April."""

from functools import cache

import numpy as np
import pandas as pd

SITES = ("north", "east", "south")
TRAINED_UNTIL = "2020-12-31"


@cache
def _all_rain():
    dates, random = pd.date_range("2006-01-01", "2024-12-31"), np.random.default_rng(7)
    chance = 0.38 + 0.35 * np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - 25) / 365.25)
    frames = [
        pd.DataFrame({"date": dates, "site": site, "rain": (amounts * (random.random(len(dates)) < chance)).round(1)})
        for site, amounts in zip(SITES, random.gamma(0.9, 16, (len(SITES), len(dates))), strict=True)
    ]
    return pd.concat(frames, ignore_index=True)


def rain_between(first, last, sites=SITES):
    rain = _all_rain()
    return rain[rain.date.between(first or "2000", last) & rain.site.isin(sites)].reset_index(drop=True)


def days(site, start, values, **more):
    return {"site": site, "variable": "rain", "step": "day", "start": start, "values": list(values), **more}


def as_series(frame):
    return [days(site, f"{own.date.iloc[0]:%F}", own.rain) for site, own in frame.groupby("site", sort=False)]
