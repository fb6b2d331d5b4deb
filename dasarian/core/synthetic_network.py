"""A province of synthetic rain gauges with districts, for the demo's places and maps. It describes no real place."""

from dataclasses import replace
from datetime import date

import numpy as np

from dasarian.core import synthetic
from dasarian.core.series import Panel, Site
from dasarian.core.space.network import coordinates, km_between, unit_vectors

COUNT = 36
_DISTRICTS = (("Lowland", "Delta", "Cape"), ("Lakes", "Highland", "Savanna"))
# So many of the last gauges have only so many years.
_YOUNG = {3: 3, 5: 6}


def sites(count: int = COUNT) -> tuple[Site, ...]:
    """The four of `synthetic.GAUGES`, and then others on a shaken lattice north of them."""
    generator, found = np.random.default_rng(5), list(synthetic.GAUGES)
    for number in generator.permutation(COUNT - len(found)).tolist():
        row, column = np.array(divmod(number, 8)) + generator.uniform(-0.3, 0.3, 2)
        height = 50 + 900 * np.exp(-((row - 2.3) ** 2 + (column - 3.5) ** 2) / 3)
        north, east = round(-8.7 + 0.12 * row, 3), round(115.75 + 0.14 * column, 3)
        found.append(Site(f"synthetic-{number + 1:02d}", float(north), float(east), float(round(height)), 8.0))
    return tuple(replace(site, columns={"district": _district(*coordinates([site])[:, 0])}) for site in found[:count])


def _district(latitude: float, longitude: float) -> str:
    return _DISTRICTS[int(latitude > -8.53)][int(np.searchsorted([116.06, 116.42], longitude))]


def province(until: date, count: int = COUNT, *, years: int = 20) -> Panel:
    """Near gauges share more of their weather. Rain grows with height, and the east is drier and later."""
    members, generator, span = sites(), np.random.default_rng(6), synthetic.span_until(until, years)
    vectors = unit_vectors(*coordinates(members))
    nearby = np.linalg.cholesky(np.exp(-km_between(vectors, vectors) / 40) + 1e-6 * np.eye(COUNT))
    # The first four are the small network itself, and the others share its regional weather.
    small = synthetic.network(until, years=years)
    regional = synthetic.regional_wetness(np.random.default_rng(2), len(span))
    shared, own = generator.standard_normal((2, COUNT, len(span)))
    local = 0.85 * nearby @ shared + 0.53 * own
    series = list(small.series[:count])
    for at, site in list(enumerate(members))[len(series) : count]:
        east = max((site.longitude or 0) - 116.25, 0)
        wetness = np.sqrt(0.7) * regional + np.sqrt(0.3) * local[at]
        rain = synthetic.rain_of(wetness, span - round(5 * east)) * (0.97 + (site.elevation or 0) / 1800 - 0.7 * east)
        kept = 36 * next((each for last, each in _YOUNG.items() if at >= COUNT - last), years)
        series.append(replace(series[0], site=site.name, start=int(span[-kept:][0]), values=rain[-kept:].round(1)))
    return Panel.of(series, members[:count])
