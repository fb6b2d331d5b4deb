"""Seeded synthetic weather with the seasons of Lombok, for the demo and tests. It describes no real place."""

from datetime import date, datetime

import numpy as np
from scipy.special import gammaincinv, ndtr

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.series import Panel, Records, Series, Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES

# January to December, rounded from a published year for central Lombok. Sunshine is its percentage of 8 hours.
SEASONS = {
    "rain": [345, 295, 133, 239, 176, 177, 83, 53, 23, 92, 225, 468],
    "temperature": [26.7, 26.7, 27.5, 27.2, 26.4, 25.3, 24.9, 25.5, 26.6, 27.5, 27.2, 27.1],
    "humidity": [85.4, 86.2, 82.1, 80.3, 84.6, 86.2, 84.3, 83.1, 82.4, 82.7, 87.0, 86.1],
    "wind_speed": [1.58, 2.12, 2.41, 2.18, 2.75, 2.75, 4.16, 4.56, 4.95, 3.67, 2.37, 2.70],
    "sunshine": [3.7, 5.4, 4.8, 6.7, 7.1, 6.1, 6.6, 6.6, 6.2, 5.4, 3.8, 4.0],
}
# Each variable's standard deviation, and its correlation with wetness.
_NOISE = {"temperature": (0.5, -0.4), "humidity": (2.5, 0.6), "wind_speed": (0.45, -0.2), "sunshine": (1.1, -0.6)}

STATION = Site("synthetic-station", -8.75, 116.25, 50, 8)
LOGGER = Site("synthetic-logger", -8.75, 116.25, 50, 8)
GAUGES = tuple(
    Site(f"synthetic-{name}", -8.75 + north, 116.25 + east, 50, 8)
    for name, north, east in [("north", 0.12, 0), ("east", 0.02, 0.15), ("south", -0.09, 0.03), ("west", 0, -0.11)]
)


def _red_noise(generator: np.random.Generator, count: int, *parts: tuple[float, float]) -> Floats:
    """Unit variance. Each part is a share of it and a lag-one correlation; the rest is white."""
    from scipy.signal import lfilter  # Half a second, which the service would pay for `SEASONS`.

    noise = np.sqrt(1 - sum(share for share, _ in parts)) * generator.standard_normal(count)
    for share, rho in parts:
        before = [rho * generator.standard_normal()]
        noise += (
            np.sqrt(share) * lfilter([np.sqrt(1 - rho**2)], [1, -rho], generator.standard_normal(count), zi=before)[0]
        )
    return noise


def rain_of(wetness: Floats, span: np.ndarray) -> Floats:
    months = span // 3
    share = periods.days_in(Step.DASARIAN, span) / periods.days_in(Step.MONTH, months)
    mean = np.array(SEASONS["rain"])[months % 12] * share
    shape = 0.3 + mean / 45
    return (gammaincinv(shape, ndtr(wetness)) * mean / shape).round(1)


def nino34(until: date, years: int, seed: int = 5) -> Series:
    """An index of El Niño's size and persistence, up to the last month that is finished on `until`."""
    count = 12 * (years + 1)
    values = 0.9 * _red_noise(np.random.default_rng(seed), count, (0.97, 0.92))
    return Series("ocean", "nino34", Step.MONTH, periods.period_of(Step.MONTH, until) - count, values.round(2))


def span_until(until: date, years: int) -> np.ndarray:
    end = periods.period_of(Step.DASARIAN, until)
    return np.arange(end - 36 * years, end)


def station(until: date, *, years: int = 20, seed: int = 1, site: Site = STATION) -> Panel:
    """Five variables by dasarian, up to the last period that is finished on `until`."""
    generator, span = np.random.default_rng(seed), span_until(until, years)
    wetness = _red_noise(generator, len(span), (0.2, 0.6), (0.12, 0.95))
    columns = {"rain": rain_of(wetness, span)}
    for name, (spread, link) in _NOISE.items():
        own = _red_noise(generator, len(span), (0.3, 0.7), (0.35, 0.97))
        values = np.array(SEASONS[name])[span // 3 % 12] + spread * (link * wetness + np.sqrt(1 - link**2) * own)
        columns[name] = values.clip(*VARIABLES[name].bounds(Step.DASARIAN)).round(2)
    return Panel.of(
        [Series(site.name, name, Step.DASARIAN, int(span[0]), row) for name, row in columns.items()], [site]
    )


def regional_wetness(generator: np.random.Generator, count: int) -> Floats:
    return _red_noise(generator, count, (0.25, 0.6), (0.15, 0.95))


def network(until: date, *, years: int = 20, seed: int = 2, sites: tuple[Site, ...] = GAUGES) -> Panel:
    """Rain at neighbouring gauges, which share 70 % of their variance."""
    generator, span = np.random.default_rng(seed), span_until(until, years)
    regional = regional_wetness(generator, len(span))
    local = generator.standard_normal((len(sites), len(span)))
    rain = rain_of(np.sqrt(0.7) * regional + np.sqrt(0.3) * local, span)
    members = [
        Series(site.name, "rain", Step.DASARIAN, int(span[0]), row) for site, row in zip(sites, rain, strict=True)
    ]
    return Panel.of(members, sites)


def logger(until: datetime, *, days: int = 365, seed: int = 3) -> Records:
    """Half-hourly rows up to the last whole hour before `until`. Rain follows humidity; wind and pressure are noise."""
    generator, count = np.random.default_rng(seed), 48 * days
    times = (np.datetime64(until, "h") - np.arange(count, 0, -1) * np.timedelta64(30, "m")).astype("datetime64[s]")
    month = periods.periods_of(Step.MONTH, times) % 12
    hour = (times - times.astype("datetime64[D]")) / np.timedelta64(1, "h")
    afternoon = np.cos(2 * np.pi * (hour - 14) / 24)
    moisture, warmth, wind, pressure = (_red_noise(generator, count, (0.6, 0.93), (0.35, 0.996)) for _ in range(4))
    season = {name: np.array(values)[month] for name, values in SEASONS.items()}
    temperature = season["temperature"] + 3.5 * afternoon - 0.8 * moisture + 0.6 * warmth
    humidity = (season["humidity"] - 3 - 11 * afternoon + 5 * moisture).clip(20, 100)
    # The Magnus formula.
    vapour = np.log(humidity / 100) + 17.27 * temperature / (237.3 + temperature)
    showers = moisture + 0.6 * generator.standard_normal(count) + 0.3 * afternoon - (2.5 - season["rain"] / 450)
    columns = {
        "temperature": temperature,
        "humidity": humidity,
        "dew_point": 237.3 * vapour / (17.27 - vapour),
        "wind_speed": (season["wind_speed"] * (1 + 0.3 * afternoon + 0.3 * wind)).clip(0),
        "pressure": 1005 + 1.2 * np.cos(4 * np.pi * (hour - 10) / 24) + 1.3 * pressure,
        "rain": 4 * showers.clip(0),
    }
    return Records(LOGGER.name, times, {name: values.round(1) for name, values in columns.items()})
